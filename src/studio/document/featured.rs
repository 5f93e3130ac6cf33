//! The controls that are offered for a scenario: those of the three rules, and then the others that it names.

use super::{
    edits::{self, Changes, THREE_RULES},
    switches,
};
use crate::{
    Scenario,
    scenario::{Choice, Control, Key, as_number, numbers_in},
};

/// A slider reaches this many times its setting's usual size.
pub(crate) const HEADROOM: f64 = 4.0;

pub(crate) fn others(scenario: &Scenario) -> impl Iterator<Item = &Control> {
    scenario.controls.iter().filter(|control| !THREE_RULES.iter().any(|rule| weighs(control, rule)))
}

pub(crate) fn keys_of(control: &Control) -> impl Iterator<Item = Key> {
    control.keys.iter().filter_map(|key| key.parse().ok())
}

/// Whether it is a slider for nothing but the weight of this rule.
fn weighs(control: &Control, rule: &str) -> bool {
    let is_weight = |key: Key| matches!(key.parts(), [_, _, own, last] if own == rule && last == "weight");
    control.range.is_some() && keys_of(control).all(is_weight)
}

/// The scenario's own sliders for them, or else ones for its largest species. One that flocks by other means gets none.
pub(crate) fn three_rules(scenario: &Scenario, defaults: &Scenario) -> Vec<Control> {
    let species = scenario.species_key(scenario.largest_species());
    let has = |rule| {
        scenario.find(&species.child(rule)).is_some() || switches::has_been_on(&species.child(rule), scenario, defaults)
    };
    let is_bare = scenario.controls.is_empty() && scenario.find(&species.child("custom")).is_none();
    let is_flocking = is_bare || THREE_RULES.into_iter().any(has);
    let of_rule = |rule: &str| {
        let own: Vec<_> = scenario.controls.iter().filter(|control| weighs(control, rule)).cloned().collect();
        if !own.is_empty() || !is_flocking {
            return own;
        }
        let key = species.child(rule).child("weight");
        let usual = [defaults.get(&key), edits::suggestion(defaults, &key)].into_iter().flatten();
        let usual = usual.filter_map(|value| as_number(&value)).find(|&weight| weight != 0.0).unwrap_or(1.0);
        let label = rule[..1].to_uppercase() + &rule[1..];
        vec![Control { label, keys: vec![key.to_string()], range: Some(range_round(usual)), choices: Vec::new() }]
    };
    THREE_RULES.into_iter().flat_map(of_rule).collect()
}

/// The slider of a parameter that is a number.
pub(crate) fn of_parameter(name: &str, usual: f64) -> Control {
    let keys = vec![format!("parameters.{name}")];
    Control { label: name.to_owned(), keys, range: Some(range_round(usual)), choices: Vec::new() }
}

/// The names of the parameters that no control has.
pub(crate) fn plain_parameters(scenario: &Scenario) -> Vec<&String> {
    let is_featured = |key: &String| scenario.controls.iter().any(|control| control.keys.contains(key));
    scenario.parameters.keys().filter(|name| !is_featured(&format!("parameters.{name}"))).collect()
}

/// Every slider that has a setting to move, with the scenario's own first.
pub(crate) fn sliders(scenario: &Scenario, defaults: &Scenario) -> Vec<Control> {
    let parameter = |name: &String| {
        let key = Key::of("parameters").child(name);
        Some(of_parameter(name, as_number(&defaults.get(&key).or_else(|| scenario.get(&key))?)?))
    };
    let own = others(scenario).cloned().chain(three_rules(scenario, defaults));
    let all = own.chain(plain_parameters(scenario).into_iter().filter_map(parameter));
    all.filter(|control| control.range.is_some() && keys_of(control).any(|key| scenario.find(&key).is_some())).collect()
}

pub(crate) fn range_round(usual: f64) -> [f64; 2] {
    let reach = if usual == 0.0 { 1.0 } else { HEADROOM * usual.abs() };
    [if usual > 0.0 { 0.0 } else { -reach }, reach]
}

pub(crate) fn changes_of(choice: &Choice) -> Changes {
    choice.set.iter().filter_map(|(key, value)| Some((key.parse().ok()?, Some(value.clone())))).collect()
}

pub(crate) fn is_chosen(choice: &Choice, scenario: &Scenario) -> bool {
    changes_of(choice).iter().all(|(key, value)| value.iter().all(|value| has(scenario, key, value)))
}

/// Whether the setting is as a choice would make it. Of a table, only the keys that are given count.
pub(super) fn has(scenario: &Scenario, key: &Key, wanted: &toml::Value) -> bool {
    match (scenario.get(key), wanted) {
        (None, _) => false,
        (_, toml::Value::Table(table)) => table.iter().all(|(name, value)| has(scenario, &key.child(name), value)),
        // A file may write 6 where the scenario holds 6.0.
        (Some(own), _) => own == *wanted || (!numbers_in(&own).is_empty() && numbers_in(&own) == numbers_in(wanted)),
    }
}
