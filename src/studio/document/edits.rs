//! Changes to a scenario that take more than setting one key.

use std::borrow::Cow;

use glam::Vec3;
use toml::Value;

use super::starters::STARTERS;
use crate::{
    Scenario,
    digits::significant,
    render::palette::Appearance,
    scenario::{ColourBy, Convertible, Folder, Key, Override, ScenarioError, Setting, Solid, ValueKind, as_number},
};

/// Keys to set, or without a value to remove.
pub(crate) type Changes = Vec<(Key, Option<Value>)>;

/// Reynolds's rules, by their keys in a species.
pub(crate) const THREE_RULES: [&str; 3] = ["separation", "alignment", "cohesion"];

/// Applies `changes`, and adjusts any other keys that they need in order to be valid.
pub(crate) fn apply(scenario: &Scenario, changes: &[(Key, Option<Value>)]) -> Result<Scenario, ScenarioError> {
    apply_in(scenario, changes, None)
}

/// With a folder, they may name new files.
pub(crate) fn apply_in(
    scenario: &Scenario,
    changes: &[(Key, Option<Value>)],
    folder: Option<&mut Folder>,
) -> Result<Scenario, ScenarioError> {
    let (mut scenario, mut overrides) = (Cow::Borrowed(scenario), Vec::new());
    for (key, value) in changes {
        match value {
            Some(value) => overrides.push(Override { key: key.clone(), value: value.clone() }),
            None => scenario = Cow::Owned(scenario.without(key)?),
        }
    }
    let followers: Vec<_> = overrides.iter().filter_map(|change| follower(&scenario, change, &overrides)).collect();
    let all = [overrides, followers].concat();
    folder.map_or_else(|| scenario.with(&all), |folder| scenario.with_in(&all, folder))
}

/// What else must change for `change`, one of `all`, to be valid.
fn follower(scenario: &Scenario, Override { key, value }: &Override, all: &[Override]) -> Option<Override> {
    let number = |key: &Key| {
        let changed = all.iter().rfind(|change| change.key == *key).map(|change| change.value.clone());
        as_number(&changed.or_else(|| scenario.get(key))?)
    };
    match key.parts() {
        // Wandering needs a top speed.
        [.., rule] if rule == "wander" => {
            let max = key.parent().child("speed").child("max");
            let value = suggestion(scenario, &max).filter(|_| number(&max).is_none())?;
            Some(Override { key: max, value })
        }
        // These rules act on neighbours.
        [.., rule] if THREE_RULES.contains(&rule.as_str()) && key.parts().len() == 3 => {
            let vision = key.parent().child("vision");
            let is_blind = scenario.find(&vision).is_none() && all.iter().all(|change| !change.key.overlaps(&vision));
            Some(Override { value: suggestion(scenario, &vision).filter(|_| is_blind)?, key: vision })
        }
        // A slider that meets the other speed limit takes it along.
        [.., table, limit] if table == "speed" => {
            let [min, max] = ["min", "max"].map(|limit| key.parent().child(limit));
            (number(&min)? > number(&max)?)
                .then(|| Override { key: if limit == "min" { max } else { min }, value: value.clone() })
        }
        _ => None,
    }
}

/// A sensible value with which to switch on the setting at `key`.
pub(crate) fn suggestion(scenario: &Scenario, key: &Key) -> Option<Value> {
    let (setting, species) = (Setting::find(key)?, species_of(scenario, key));
    let typical = setting.typical(scenario, species).map(|number| significant(3, number));
    Some(match &setting.kind {
        ValueKind::Number(allowed) if allowed.whole => Value::Integer(typical.unwrap_or(allowed.min) as i64),
        ValueKind::Number(allowed) => typical.unwrap_or(0.0).clamp(allowed.min, allowed.max).into(),
        // The view stays as it is.
        ValueKind::Vector if *key == Key::of("camera.target") => scenario.camera.aim(&scenario.world).value()?,
        ValueKind::Vector if *key == Key::of("camera.position") && scenario.dimensions() == 3 => {
            scenario.camera.placed(&scenario.world).position.value()?
        }
        ValueKind::Vector => {
            scenario.world.size.iter().map(|side| typical.unwrap_or(side / 2.0)).collect::<Vec<_>>().into()
        }
        ValueKind::Angles => vec![0; 3].into(),
        ValueKind::NumberOrTable(_) => 0.into(),
        ValueKind::Switch => true.into(),
        ValueKind::Colour => String::from(Appearance::of(scenario, species).colour).into(),
        ValueKind::Choice(words) => words.first()?.as_str().into(),
        ValueKind::SpeciesName => scenario.species.keys()[species].as_str().into(),
        ValueKind::Range(_) => vec![0, 1].into(),
        ValueKind::SpeciesNames => {
            let is_own = setting.name == "flocks_with";
            let names = scenario.species.keys().enumerate().filter(|&(index, _)| (index == species) == is_own);
            names.map(|(_, name)| name.as_str()).collect::<Vec<_>>().into()
        }
        ValueKind::Table(_) if setting.name == "custom" => STARTERS[0].standing_alone(scenario, species).value()?,
        ValueKind::Table(children) => {
            // A vision needs a radius, and an obstacle, which starts as a ball, a centre too.
            let is_needed = |child: &&Setting| {
                child.required || child.name == "radius" || (child.name == "centre" && setting.name.is_empty())
            };
            let entry = |child: &Setting| Some((child.name.clone(), suggestion(scenario, &key.child(&child.name))?));
            Value::Table(children.iter().filter(is_needed).filter_map(entry).collect())
        }
        _ => return None,
    })
}

/// The species that `key` belongs to, or else the largest.
pub(crate) fn species_of(scenario: &Scenario, key: &Key) -> usize {
    let named = key.parts().get(1).filter(|_| key.parts()[0] == "species");
    named.and_then(|name| scenario.species.get_index_of(name)).unwrap_or_else(|| scenario.largest_species())
}

const COLOUR_BY: &str = "look.colour_by";

fn colour_modes() -> &'static [String] {
    match Setting::find(&Key::of(COLOUR_BY)).map(|setting| &setting.kind) {
        Some(ValueKind::Choice(words)) => words,
        _ => &[],
    }
}

/// What boids can be coloured by: the modes, and then the attributes. An attribute hides a mode of its name.
pub(crate) fn colourings(scenario: &Scenario) -> Vec<&str> {
    let attributes = scenario.attribute_names();
    let modes = colour_modes().iter().map(String::as_str).take(ColourBy::Attribute as usize);
    [modes.filter(|mode| !attributes.contains(mode)).collect(), attributes].concat()
}

/// Which of [`colourings`] they are.
pub(crate) fn colouring(scenario: &Scenario) -> &str {
    let mode = &colour_modes()[scenario.look.colour_by as usize];
    scenario.shown_attribute().map_or(mode, |place| scenario.attribute_names()[place])
}

/// The changes that choose one of [`colourings`]. The attribute that `defaults` show gets its range and colours back.
pub(crate) fn colour_by(choice: &str, defaults: &Scenario) -> Changes {
    let key = Key::of("look.attribute");
    let own_look = defaults.get(&key).filter(|_| colouring(defaults) == choice).map(|look| (key, Some(look)));
    own_look.into_iter().chain([(Key::of(COLOUR_BY), Some(choice.into()))]).collect()
}

pub(super) fn with_next_colouring(scenario: &Scenario, defaults: &Scenario) -> Result<Scenario, ScenarioError> {
    let all = colourings(scenario);
    let next = all.iter().position(|&choice| choice == colouring(scenario)).map_or(0, |place| (place + 1) % all.len());
    apply(scenario, &colour_by(all[next], defaults))
}

/// The changes that make the largest species forage, or `None` if some species already does.
pub(crate) fn foraging(scenario: &Scenario) -> Option<Changes> {
    let key = scenario.species_key(scenario.largest_species()).child("forage");
    let is_needed = scenario.species.values().all(|species| species.forage.is_none());
    is_needed.then(|| vec![(key.clone(), suggestion(scenario, &key))])
}

/// All within `radius` of a line, or with no direction of a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Eraser {
    pub point: Vec3,
    pub direction: Vec3,
    pub radius: f32,
}

impl Eraser {
    /// The distance to a convex shape has one minimum along a line, which a ternary search finds.
    /// A distance field need not be convex, so the line is walked first.
    pub fn touches(&self, solid: &Solid) -> bool {
        let Self { point, direction, radius } = *self;
        let distance = |along: f32| solid.distance(point + direction * along);
        let (abreast, extent) = ((solid.centre - point).dot(direction), solid.half_extent().length());
        let (mut low, mut high) = (abreast - extent, abreast + extent);
        if solid.distances.is_some() && (0..=256).any(|place| distance(low + extent * place as f32 / 128.0) <= radius) {
            return true;
        }
        for _ in 0..24 {
            let third = (high - low) / 3.0;
            if distance(low + third) < distance(high - third) { high -= third } else { low += third }
        }
        distance(low) <= radius
    }
}

/// Removes the obstacles that it touches at this step, and their tracks.
pub(super) fn erase(scenario: &mut Scenario, eraser: Eraser, step: u64) {
    let solids = scenario.at(step as f64).solids();
    for index in (0..solids.len()).rev().filter(|&index| eraser.touches(&solids[index])) {
        scenario.drop_tracks_of(&Key::of("obstacles").child(index));
        scenario.obstacles.remove(index);
    }
}
