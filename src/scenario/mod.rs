//! What the user asks for: the world, its species and their rules. Nothing here touches a GPU.
//!
//! The types in this module are the one statement of every setting. Their doc comments and
//! attributes become `Setting`s, from which come validation, the overlay and the reference page.
//!
//! Each folder uses only those before it: schema, model, files, shapes, code, rules, validate, load and edit.

mod code;
mod edit;
mod files;
mod load;
mod model;
mod rules;
mod schema;
mod shapes;
mod validate;

pub use files::{Files, MAX_FILES};
pub use load::Preset;
pub use model::*;
pub use rules::*;
pub use schema::{Angles, Colour, Key, Override, ScenarioError, Seed, Vector};

pub(crate) use edit::Difference;
pub(crate) use files::{Folder, last_part};
pub(crate) use load::parse_table;
pub(crate) use schema::{
    Convertible, Number, Scale, Settable, Setting, ValueKind, as_number, excerpt, fnv1a, parse_amount, parse_count,
    suggestion,
};
pub(crate) use shapes::{ObstacleTree, Solid, TreeNode};
pub(crate) use validate::{LIFE_COLUMNS, keyable, most_candidates, stays_text};
#[cfg(test)]
pub(crate) use {load::SERIALISED, validate::COLUMN_NAMES};

use indexmap::IndexMap;
use macro_rules_attribute::apply;

use schema::{Unit, choice, positive, table, typical, value};

use crate::wgsl::from_shader;

/// The newest scenario format that this build reads.
pub const VERSION: u32 = 1;
/// The most species in one scenario.
pub const MAX_SPECIES: usize = from_shader!("base/types", MOST_SPECIES);
/// The most obstacles in one scenario.
pub const MAX_OBSTACLES: usize = 65_536;
/// The longest scenario text.
pub const MAX_SCENARIO_BYTES: usize = 16 << 20;
/// The most boids that any adapter is asked to hold: a count shares its word with some flags.
pub const MAX_BOIDS: u32 = (1 << 28) - 1;

/// The `neighbour_budget` that keeps a view live, if the scenario has none.
pub(crate) const LIVE_BUDGET: u32 = 2048;

/// A complete description of a simulation and of how it looks.
#[apply(table!)]
pub struct Scenario {
    /// The version of the file format.
    #[serde(default = "value::whole::<VERSION>")]
    #[schemars(range(min = 1))]
    pub version: u32,
    /// One line about the scenario.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// A few lines on what it shows and what to try, for the viewer's panel.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// An integer or a word that fixes every random number.
    #[serde(default)]
    pub seed: Seed,
    /// Simulated time per step.
    #[serde(default = "value::real::<1>")]
    #[schemars(transform = positive)]
    pub dt: f64,
    /// The pace in the viewer and in recordings.
    #[serde(default = "value::real::<60>")]
    #[schemars(range(max = 10_000), transform = positive)]
    pub steps_per_second: f64,
    /// The most candidates that a boid looks at before it samples them; 0 is always exact. Left out, only the viewer
    /// and `serve` sample, above 2,048.
    #[schemars(transform = typical(2048.0, Unit::NONE))]
    pub neighbour_budget: Option<u32>,
    /// The viewer waits for its Start button.
    #[serde(default)]
    pub wait_for_start: bool,
    /// The steps that the viewer takes before it shows a newly opened flock, for four seconds at most.
    #[serde(default)]
    #[schemars(transform = typical(300.0, Unit::NONE))]
    pub warm_up: u32,
    /// On a slow device, the viewer opens a preset with fewer boids, but with no fewer than this.
    #[schemars(transform = typical(2000.0, Unit::NONE))]
    pub least_flock: Option<u32>,
    /// The space that the boids live in.
    pub world: World,
    /// What rules of your own read, by name: a number, a list, or a list of lists. They have up to 256 numbers in all.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub parameters: IndexMap<String, Parameter>,
    /// Up to 8 kinds of boid, by name. Ids are dealt out in this order.
    pub species: IndexMap<String, Species>,
    /// Up to 4 grids of numbers that rules sense and change, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub fields: IndexMap<String, Field>,
    /// Food that pops up and hides again.
    pub worms: Option<Worms>,
    /// How the mouse or a finger pushes boids.
    pub pointer: Option<Pointer>,
    /// Solid shapes that boids steer round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// Up to 64 places, ways and shapes that boids steer for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Goal>,
    /// Settings that change with the step, a track for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Track>,
    /// Colours and effects.
    #[serde(default)]
    pub look: Look,
    /// Where the view starts.
    #[serde(default)]
    pub camera: Camera,
    /// The controls that the overlay shows first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
    /// Up to 100 steps of a lesson, which the viewer shows one at a time. It has no effect on a run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lesson: Vec<LessonStep>,
    /// What the viewer has set aside. It has no effect on a run.
    #[serde(default, skip_serializing_if = "Shelf::is_empty")]
    pub shelf: Shelf,
    /// The meshes and pictures that it names.
    #[serde(skip)]
    pub files: Files,
}

impl Scenario {
    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.world.size.len()
    }

    /// The number of boids of all species. Where a population can change, it is the number at the start.
    pub fn total_count(&self) -> u64 {
        self.species.values().map(|species| u64::from(species.count)).sum()
    }

    /// The count of the largest species, which is what [`Scenario::scaled_to`] sets.
    pub fn flock_size(&self) -> u32 {
        self.species.values().map(|species| species.count).max().unwrap_or(0)
    }

    /// The index of the largest species; of equals, the first.
    pub(crate) fn largest_species(&self) -> usize {
        let size = self.flock_size();
        self.species.values().position(|species| species.count == size).unwrap_or(0)
    }

    pub(crate) fn species_key(&self, index: usize) -> Key {
        Key::of("species").child(&self.species.keys()[index])
    }

    /// The species with these names, a bit each.
    pub(crate) fn species_mask(&self, names: &[String]) -> u32 {
        let indices = names.iter().filter_map(|name| self.species.get_index_of(name));
        indices.fold(0, |mask, index| mask | 1 << index)
    }

    /// The species whose members can be neighbours of species `index`, a bit each.
    pub(crate) fn flock_mask(&self, index: usize) -> u32 {
        match &self.species[index] {
            Species { vision: None, .. } => 0,
            Species { flocks_with: Some(names), .. } => self.species_mask(names),
            Species { flocks_with: None, .. } => 1 << index,
        }
    }

    /// How near species `hunter` must be to catch species `prey`, if it hunts them.
    pub(crate) fn catch_radius(&self, hunter: usize, prey: usize) -> Option<f64> {
        let catch = self.species.get_index(hunter)?.1.catch.as_ref()?;
        (self.species_mask(&catch.prey) >> prey & 1 == 1).then_some(catch.radius)
    }

    pub(crate) fn is_hunted(&self, prey: usize) -> bool {
        (0..self.species.len()).any(|hunter| self.catch_radius(hunter, prey).is_some())
    }

    /// Whether both have the same species, as many of each, and a world of the same size.
    pub(crate) fn has_population_of(&self, other: &Self) -> bool {
        let counts = |scenario: &Self| scenario.species.values().map(|species| species.count).collect::<Vec<_>>();
        self.species.keys().eq(other.species.keys())
            && counts(self) == counts(other)
            && self.world.size == other.world.size
    }

    /// The speed at which the seed starts species `index`.
    pub(crate) fn starting_speed(&self, index: usize) -> f64 {
        let species = &self.species[index];
        species.start.as_ref().and_then(|start| start.speed).or(species.usual_speed()).unwrap_or(1.0)
    }

    /// The length and time that are natural to species `index`.
    pub(crate) fn scale(&self, index: usize) -> Scale {
        let species = &self.species[index];
        let room = self.world.volume() / self.total_count().max(50) as f64;
        let spacing = room.powf(1.0 / self.dimensions() as f64);
        let sight = species.vision.as_ref().and_then(|vision| vision.radius);
        let length = sight.filter(|&radius| radius > 0.0).unwrap_or(2.0 * spacing);
        let speed = species.usual_speed().or(Some(self.starting_speed(index))).filter(|&speed| speed > 0.0);
        Scale { length, time: speed.map_or(20.0 * self.dt, |speed| length / speed) }
    }
}

/// The species whose bits are set.
pub(crate) fn members(mask: u32) -> impl Iterator<Item = usize> {
    (0..u32::BITS as usize).filter(move |index| mask >> index & 1 == 1)
}
