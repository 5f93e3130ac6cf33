//! The model that a species wears in 3D.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    geometry::{Creature, bodies},
    scenario::{Axis, Scenario, ScenarioError, Shape, Species, files::not_at_hand, suggestion},
};

/// Words in the name of a clip that shows how an animal gets about, the likeliest first.
const GAITS: [&[&str]; 3] = [
    &["swim", "fly", "flight", "flap"],
    &["run", "gallop", "trot", "sprint"],
    &["walk", "move", "locomotion", "crawl", "hop", "slither"],
];
/// Words in the name of one that doesn't.
const PAUSES: [&str; 12] =
    ["idle", "rest", "stand", "pose", "sit", "sleep", "survey", "death", "dead", "die", "attack", "hit"];

impl Scenario {
    /// Of species `index`, in a valid scenario.
    pub(crate) fn creature(&self, index: usize) -> Arc<Creature> {
        let built_in = match self.species[index].look.shape {
            Shape::Triangle => &bodies::DART,
            Shape::Chevron => &bodies::NOTCHED_DART,
            Shape::Bird => &bodies::BIRD,
            Shape::Fish => &bodies::FISH,
            Shape::Raptor => &bodies::RAPTOR,
        };
        self.own_creature(index).unwrap_or_else(|| Arc::clone(built_in))
    }

    /// Whether the steps keep how its members beat their wings or tails, and how they hold themselves.
    pub(crate) fn is_winged(&self, index: usize) -> bool {
        let Species { look, perch, .. } = &self.species[index];
        let is_dart = matches!(look.shape, Shape::Triangle | Shape::Chevron) && look.model.is_none();
        self.dimensions() == 3 && (!is_dart || perch.is_some())
    }

    pub(crate) fn has_wings(&self) -> bool {
        (0..self.species.len()).any(|index| self.is_winged(index))
    }

    /// Of species `index`, at an ordinary effort.
    pub(crate) fn beats_per_second(&self, index: usize) -> f32 {
        let look = &self.species[index].look;
        // What stands out is a hunter as a rule, and large animals beat slowly.
        let is_large = look.stand_out && look.model.is_none() && look.shape != Shape::Raptor;
        let usual = || if is_large { 0.45 } else { 1.0 } / self.creature(index).clips.moving.seconds;
        look.beat.map_or_else(usual, |rate| rate as f32)
    }

    /// The one from its `look.model`, where that is drawn.
    pub(crate) fn own_creature(&self, index: usize) -> Option<Arc<Creature>> {
        self.checked_creature(index).ok().flatten().filter(|_| self.dimensions() == 3)
    }

    pub(crate) fn checked_creature(&self, index: usize) -> Result<Option<Arc<Creature>>, ScenarioError> {
        let look = &self.species[index].look;
        let Some(name) = &look.model else { return Ok(None) };
        let error = |key, problem| ScenarioError::new(self.species_key(index).child("look").child(key), problem);
        let asset = self.files.get(name).ok_or_else(|| error("model", not_at_hand(name)))?;
        let clips = &asset.clip_names;
        let [moving, gliding, sitting] = look.clips().map(|(key, wanted)| {
            let find = |wanted: &String| {
                clips.iter().position(|clip| clip == wanted).ok_or_else(|| {
                    let known = suggestion(wanted, clips.iter().map(String::as_str));
                    let hint = if clips.is_empty() { "it has none at all" } else { &known };
                    error(key, format!("{name} has no clip `{wanted:.64}`; {hint}"))
                })
            };
            wanted.as_ref().map(find).transpose()
        });
        let (gliding, sitting) = (gliding?, sitting?);
        let is_taken = |place: usize| [gliding, sitting].contains(&Some(place));
        let likeliest = || (0..clips.len()).min_by_key(|&place| (is_taken(place), unlikeliness(&clips[place])));
        let places = [moving?.or_else(likeliest), gliding, sitting];
        let creature = asset.creature(places, look.forward.unwrap_or(Axis::PlusZ).direction());
        creature.map(Some).map_err(|problem| error("model", format!("can't draw {name} as a boid: {problem}")))
    }
}

/// That the clip of this name is the one to move with.
fn unlikeliness(clip: &str) -> (bool, bool, usize) {
    // Blender puts the armature's name first, which is often the animal's.
    let action = clip.rsplit('|').next().unwrap_or(clip).to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| action.contains(word));
    let gait = GAITS.iter().position(|words| has(words));
    (gait.is_none(), has(&PAUSES), gait.unwrap_or_default())
}

impl Axis {
    fn direction(self) -> Vec3 {
        match self {
            Self::PlusX => Vec3::X,
            Self::MinusX => Vec3::NEG_X,
            Self::PlusY => Vec3::Y,
            Self::MinusY => Vec3::NEG_Y,
            Self::PlusZ => Vec3::Z,
            Self::MinusZ => Vec3::NEG_Z,
        }
    }
}
