//! Changes to the species themselves: new ones, their names, and who flocks with, hunts and flees whom.

use toml::Value;

use super::edits::{self, Changes};
use crate::{
    Scenario,
    digits::significant,
    render::palette::Appearance,
    scenario::{ColourBy, Custom, Key, ScenarioError, Shape, members},
};

const HUNTER_COLOUR: &str = "#f0483e";
/// What would hold a hunter back from its prey.
const HABITS_OF_PREY: [&str; 8] =
    ["separation", "alignment", "cruise", "flight", "forage", "wander", "max_turn", "variation"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    FlocksWith,
    Hunts,
    Flees,
}

/// One species' relation to another, by their places in the scenario.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub who: usize,
    pub relation: Relation,
    pub whom: usize,
}

impl Relation {
    pub const ALL: [(Self, &str); 3] =
        [(Self::FlocksWith, "flocks with"), (Self::Hunts, "hunts"), (Self::Flees, "flees")];

    /// Those to whom species `who` stands in it, a bit each. A hunter chases its prey by flocking with it.
    pub fn mask(self, scenario: &Scenario, who: usize) -> u32 {
        let species = &scenario.species[who];
        match self {
            Self::FlocksWith => scenario.flock_mask(who) & !Self::Hunts.mask(scenario, who),
            Self::Hunts => species.catch.as_ref().map_or(0, |catch| scenario.species_mask(&catch.prey)),
            Self::Flees => species.flee.as_ref().map_or(0, |flee| scenario.species_mask(&flee.from)),
        }
    }
}

impl Tie {
    pub fn holds(self, scenario: &Scenario) -> bool {
        self.relation.mask(scenario, self.who) >> self.whom & 1 == 1
    }

    /// Whether making it gives the species a hunter's ways and looks. One that has them keeps its own.
    pub fn makes_a_hunter(self, scenario: &Scenario) -> bool {
        let Self { who, relation, whom } = self;
        let chases = Self { relation: Relation::FlocksWith, ..self }.holds(scenario)
            && Self { who: whom, relation: Relation::Flees, whom: who }.holds(scenario);
        relation == Relation::Hunts && scenario.species[who].catch.is_none() && !chases
    }
}

/// Adds a smaller flock with the rules of the largest, that keeps to itself. Boids then show their species' colours.
pub(super) fn add(scenario: &mut Scenario) {
    let mut species = scenario.species[scenario.largest_species()].clone();
    (species.count, species.flocks_with, species.start, species.look.colour) =
        (species.count.div_ceil(4), None, None, None);
    scenario.species.insert(free_name(scenario, "flock"), species);
    if !scenario.look.colour_by.shows_species() {
        scenario.look.colour_by = ColourBy::Species;
    }
}

/// Removes a species, and every mention of it.
pub(super) fn remove(scenario: &mut Scenario, name: &str) {
    let own = Key::of("species").child(name);
    scenario.drop_tracks_of(&own);
    let mut rule = scenario.species.shift_remove(name).and_then(|species| species.custom);
    // The first of those that share its rule takes it over.
    let mut heir = None;
    for (own_name, species) in &mut scenario.species {
        if species.custom.as_ref().is_some_and(|own| own.same_as.as_deref() == Some(name)) {
            let same_as = Some(heir.get_or_insert_with(|| own_name.clone()).clone());
            species.custom = rule.take().or(Some(Custom { same_as, ..Custom::default() }));
        }
    }
    scenario.shelf.drafts.shift_remove(name);
    scenario.lists_of_species().for_each(|names| names.retain(|listed| listed != name));
    scenario.camera.track.take_if(|tracked| tracked == name);
    let is_about = |key: &String| key.parse().is_ok_and(|key: Key| key.parts().starts_with(own.parts()));
    scenario.controls.retain(|control| {
        !control.keys.iter().chain(control.choices.iter().flat_map(|choice| choice.set.keys())).any(is_about)
    });
    scenario.lesson.iter_mut().for_each(|step| step.set.retain(|key, _| !is_about(key)));
}

pub(super) fn renamed(scenario: &Scenario, old: &str, new: &str) -> Result<Scenario, ScenarioError> {
    if scenario.species.contains_key(new) {
        return Err(ScenarioError::new(Key::default(), format!("there is a species called `{new}` already")));
    }
    let mut renamed = scenario.clone();
    renamed.rename_species(old, new);
    renamed.validate().map(|()| renamed)
}

pub(super) fn related(scenario: &Scenario, tie: Tie, holds: bool) -> Result<Scenario, ScenarioError> {
    let Tie { who, relation, whom } = tie;
    if holds && tie.makes_a_hunter(scenario) {
        return with_hunter(scenario, who, whom);
    }
    let (key, species) = (scenario.species_key(who), &scenario.species[who]);
    let with = |mask: u32, is_in: bool| mask & !(1 << whom) | u32::from(is_in) << whom;
    if relation == Relation::Flees {
        return edits::apply(scenario, &fleeing(scenario, who, with(relation.mask(scenario, who), holds)));
    }
    let mut changes = vec![(key.child("flocks_with"), Some(names(scenario, with(scenario.flock_mask(who), holds))))];
    if holds && species.vision.is_none() {
        changes.push((key.child("vision"), edits::suggestion(scenario, &key.child("vision"))));
    }
    if relation == Relation::Hunts || species.catch.is_some() {
        let prey = with(Relation::Hunts.mask(scenario, who), holds && relation == Relation::Hunts);
        changes.extend(catching(scenario, who, prey));
    }
    edits::apply(scenario, &changes)
}

/// Species `who` chases and catches `prey`, which flees it.
fn with_hunter(scenario: &Scenario, who: usize, prey: usize) -> Result<Scenario, ScenarioError> {
    let (key, species, prey_count) = (scenario.species_key(who), &scenario.species[who], scenario.species[prey].count);
    let habits =
        HABITS_OF_PREY.map(|habit| key.child(habit)).into_iter().filter(|habit| scenario.find(habit).is_some());
    let mut changes: Changes = habits.map(|habit| (habit, None)).collect();
    changes.extend(hunting_ways(scenario, prey).into_iter().map(|(name, value)| (key.child(name), Some(value))));
    changes.push((key.child("flocks_with"), Some(names(scenario, 1 << prey))));
    changes.extend(catching(scenario, who, 1 << prey));
    changes.extend(fleeing(scenario, prey, Relation::Flees.mask(scenario, prey) | 1 << who));
    if species.flee.is_some() {
        changes.extend(fleeing(scenario, who, Relation::Flees.mask(scenario, who) & !(1 << prey)));
    }
    let mut hunted = edits::apply(scenario, &changes)?;
    let hunter = &mut hunted.species[who];
    if species.count <= prey_count {
        hunter.count = species.count.min((f64::from(prey_count).sqrt() / 10.0).ceil() as u32);
    }
    (hunter.look.shape, hunter.look.model) = (species.look.shape, species.look.model.clone());
    hunter.look.colour = species.look.colour.or(hunter.look.colour);
    hunted.gather_files(&scenario.files, None).map(|()| hunted)
}

/// The settings of a species that is faster and larger than `prey`, and goes for the nearest of its neighbours.
fn hunting_ways(scenario: &Scenario, prey: usize) -> toml::Table {
    let scale = scenario.scale(prey);
    let speed = significant(3, 1.3 * scenario.species[prey].speed.max.unwrap_or(scale.length / scale.time));
    let length = significant(3, 2.2 * Appearance::of(scenario, prey).length);
    let pull = significant(3, 1.5 * speed / scale.time);
    toml::toml! {
        speed = { min = speed, max = speed }
        vision = { nearest = 3 }
        cohesion = { weight = pull, mode = "unit" }
        look = { length = length, colour = HUNTER_COLOUR, stand_out = true }
    }
}

/// The changes that make species `who` catch those of the mask, and no others.
fn catching(scenario: &Scenario, who: usize, prey: u32) -> Changes {
    let key = scenario.species_key(who).child("catch");
    // It must reach as far as a boid flies in a step, or it would pass its prey between two.
    let reach =
        members(prey).map(|prey| scenario.scale(prey)).map(|scale| scale.length * (scenario.dt / scale.time).max(0.25));
    let radius = scenario.get(&key.child("radius")).unwrap_or(significant(2, reach.fold(0.0, f64::max)).into());
    vec![(key.child("prey"), Some(names(scenario, prey))), (key.child("radius"), Some(radius))]
}

/// Likewise for fleeing.
fn fleeing(scenario: &Scenario, who: usize, feared: u32) -> Changes {
    let key = scenario.species_key(who).child("flee");
    let rule = [(key.clone(), edits::suggestion(scenario, &key)), (key.child("falloff"), Some("spring".into()))];
    let new_rule = rule.into_iter().filter(|_| scenario.species[who].flee.is_none());
    new_rule.chain([(key.child("from"), Some(names(scenario, feared)))]).collect()
}

fn names(scenario: &Scenario, mask: u32) -> Value {
    members(mask).map(|index| scenario.species.keys()[index].clone()).collect::<Vec<_>>().into()
}

pub(super) fn with_one_more_predator(scenario: &Scenario) -> Result<Scenario, ScenarioError> {
    let (mut scenario, predator) = with_predator(scenario)?;
    scenario.species[predator].count += 1;
    Ok(scenario)
}

/// A scenario with a predator, and its index. If nobody is feared yet, it makes one with no members.
fn with_predator(scenario: &Scenario) -> Result<(Scenario, usize), ScenarioError> {
    let (count, prey) = (scenario.species.len(), scenario.largest_species());
    let feared = (0..count).flat_map(|who| members(Relation::Flees.mask(scenario, who)));
    if let Some(index) = feared.min_by_key(|&index| scenario.species[index].count) {
        return Ok((scenario.clone(), index));
    }
    let mut predator = hunting_ways(scenario, prey);
    predator.extend([("count".to_owned(), 0.into()), ("flocks_with".to_owned(), names(scenario, (1 << count) - 1))]);
    let key = Key::of("species").child(free_name(scenario, "predator"));
    let mut hunted = edits::apply(scenario, &[(key, Some(predator.into()))])?;
    hunted.species[count].look.shape = match scenario.species[prey].look.shape {
        Shape::Triangle => Shape::default(),
        Shape::Bird => Shape::Raptor,
        shape => shape,
    };
    let fears: Changes = (0..count).flat_map(|who| fleeing(&hunted, who, 1 << count)).collect();
    Ok((edits::apply(&hunted, &fears)?, count))
}

fn free_name(scenario: &Scenario, stem: &str) -> String {
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut names = std::iter::once(stem.to_owned()).chain(numbered);
    names.find(|name| !scenario.species.contains_key(name)).unwrap_or_default()
}
