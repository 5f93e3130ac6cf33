//! Changes to a scenario that take more than setting one key.

use toml::Value;

use super::numbers::significant;
use crate::{
    Scenario,
    render::palette::Appearance,
    scenario::{Key, Kind, ScenarioError, Setting, Shape, as_number},
};

/// Sets some keys, and removes those without a value.
pub(super) fn apply(scenario: &Scenario, changes: &[(Key, Option<Value>)]) -> Result<Scenario, ScenarioError> {
    let mut root = scenario.to_value();
    for (key, value) in changes {
        match value {
            Some(value) => key.set(&mut root, value.clone())?,
            None => key.remove(&mut root),
        }
    }
    // Wandering needs a top speed.
    for (key, _) in
        changes.iter().filter(|(key, value)| key.parts().last().is_some_and(|last| last == "wander") && value.is_some())
    {
        let max = key.parent().child("speed").child("max");
        if let (None, Some(speed)) = (max.get(&root), suggestion(scenario, &max)) {
            max.set(&mut root, speed)?;
        }
    }
    // A slider that meets the other speed limit takes it along.
    for (key, value) in changes {
        if let ([.., table, limit], Some(value)) = (key.parts(), value)
            && table == "speed"
        {
            let [min, max] = ["min", "max"].map(|limit| key.parent().child(limit));
            let number = |key: &Key| key.get(&root).and_then(as_number);
            if number(&min).zip(number(&max)).is_some_and(|(min, max)| min > max) {
                (if limit == "min" { max } else { min }).set(&mut root, value.clone())?;
            }
        }
    }
    Scenario::from_value(root, &[])
}

/// A sensible value with which to switch on the setting at `key`.
pub(super) fn suggestion(scenario: &Scenario, key: &Key) -> Option<Value> {
    let (setting, species) = (Setting::find(key)?, species_of(scenario, key));
    let typical = setting.typical(scenario, species).map(|number| significant(3, number));
    Some(match &setting.kind {
        Kind::Number(allowed) if allowed.whole => Value::Integer(typical.unwrap_or(allowed.min) as i64),
        Kind::Number(allowed) => typical.unwrap_or(0.0).clamp(allowed.min, allowed.max).into(),
        Kind::Vector => scenario.world.size.iter().map(|side| typical.unwrap_or(side / 2.0)).collect::<Vec<_>>().into(),
        Kind::Colour => String::from(Appearance::of(scenario, species).colour).into(),
        Kind::Choice(words) => words.first()?.as_str().into(),
        Kind::SpeciesNames => {
            let is_own = setting.name == "flocks_with";
            let names = scenario.species.keys().enumerate().filter(|&(index, _)| (index == species) == is_own);
            names.map(|(_, name)| name.as_str()).collect::<Vec<_>>().into()
        }
        Kind::Table(children) => {
            // A vision needs a radius, and an obstacle, which starts as a ball, a centre too.
            let is_needed = |child: &&Setting| {
                child.required || child.name == "radius" || (child.name == "centre" && setting.name.is_empty())
            };
            let entries = children
                .iter()
                .filter(is_needed)
                .filter_map(|child| Some((child.name.clone(), suggestion(scenario, &key.child(&child.name))?)));
            Value::Table(entries.collect())
        }
        _ => return None,
    })
}

/// The species that `key` belongs to, or else the largest.
pub(super) fn species_of(scenario: &Scenario, key: &Key) -> usize {
    let named = key.parts().get(1).filter(|_| key.parts()[0] == "species");
    named.and_then(|name| scenario.species.get_index_of(name)).unwrap_or_else(|| scenario.largest_species())
}

/// Adds a smaller flock with the rules of the largest, that keeps to itself.
pub(super) fn add_species(scenario: &Scenario) -> Scenario {
    let mut species = scenario.species[scenario.largest_species()].clone();
    (species.count, species.flocks_with, species.start, species.look.colour) =
        (species.count.div_ceil(4), None, None, None);
    let mut scenario = scenario.clone();
    scenario.species.insert(free_name(&scenario, "flock"), species);
    scenario
}

/// Removes a species, and every mention of it.
pub(super) fn remove_species(scenario: &Scenario, name: &str) -> Scenario {
    let mut scenario = scenario.clone();
    scenario.species.shift_remove(name);
    for species in scenario.species.values_mut() {
        let lists = [
            species.flocks_with.as_mut(),
            species.flee.as_mut().map(|flee| &mut flee.from),
            species.catch.as_mut().map(|catch| &mut catch.prey),
        ];
        lists.into_iter().flatten().for_each(|names| names.retain(|listed| listed != name));
    }
    let is_about = |key: &String| {
        key.parse().is_ok_and(|key: Key| key.parts().starts_with(&["species".to_owned(), name.to_owned()]))
    };
    scenario.controls.retain(|control| {
        !control.keys.iter().chain(control.choices.iter().flat_map(|choice| choice.set.keys())).any(is_about)
    });
    scenario
}

/// A scenario with a predator, and its index. If nobody is feared yet, it makes one with no members.
pub(super) fn with_predator(scenario: &Scenario) -> Result<(Scenario, usize), ScenarioError> {
    let feared = scenario.species.values().filter_map(|species| species.flee.as_ref()).flat_map(|flee| &flee.from);
    let indices = feared.filter_map(|name| scenario.species.get_index_of(name));
    if let Some(index) = indices.min_by_key(|&index| scenario.species[index].count) {
        return Ok((scenario.clone(), index));
    }
    let (name, prey) = (free_name(scenario, "predator"), scenario.largest_species());
    let (scale, prey_names) = (scenario.scale(prey), scenario.species.keys().map(String::as_str).collect::<Vec<_>>());
    let speed = significant(3, 1.3 * scenario.species[prey].speed.max.unwrap_or(scale.length / scale.time));
    let length = significant(3, 2.2 * Appearance::of(scenario, prey).length);
    let pull = significant(3, 1.5 * speed / scale.time);
    let predator = toml::toml! {
        count = 0
        flocks_with = prey_names
        speed = { min = speed, max = speed }
        vision = { nearest = 3 }
        cohesion = { weight = pull, mode = "unit" }
        look = { length = length, colour = "#f0483e", stand_out = true }
    };
    let mut changes = vec![(Key::of("species").child(&name), Some(predator.into()))];
    for other in scenario.species.keys() {
        let flee = Key::of("species").child(other).child("flee");
        changes.push((flee.clone(), suggestion(scenario, &flee)));
        changes.extend([
            (flee.child("from"), Some(vec![name.as_str()].into())),
            (flee.child("falloff"), Some("spring".into())),
        ]);
    }
    let mut hunted = apply(scenario, &changes)?;
    hunted.species[&name].look.shape =
        Some(scenario.species[prey].look.shape).filter(|&shape| shape != Shape::Triangle).unwrap_or_default();
    Ok((hunted, scenario.species.len()))
}

/// A scenario in which somebody goes for worms, if this is not one.
pub(super) fn with_foragers(scenario: &Scenario) -> Option<Result<Scenario, ScenarioError>> {
    let (name, _) = scenario.species.get_index(scenario.largest_species())?;
    let key = Key::of("species").child(name).child("forage");
    scenario
        .species
        .values()
        .all(|species| species.forage.is_none())
        .then(|| apply(scenario, &[(key.clone(), suggestion(scenario, &key))]))
}

fn free_name(scenario: &Scenario, stem: &str) -> String {
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    std::iter::once(stem.to_owned())
        .chain(numbered)
        .find(|name| !scenario.species.contains_key(name))
        .unwrap_or_default()
}
