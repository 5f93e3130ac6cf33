//! What Python and a page's script read of a run, under the same names and with the same errors.

use toml::Value;

use super::{Result, bad_input, results::value};
use crate::{
    Scenario, State,
    scenario::{Key, ScenarioError, suggestion},
    simulation::{Meter, Observed},
    state::{Component, columns::COLUMNS},
};

/// The whole scenario, or the setting at a dotted key.
pub(crate) fn setting(scenario: &Scenario, key: Option<&str>) -> Result<Value> {
    let Some(key) = key.map(str::parse::<Key>).transpose()? else { return Ok(scenario.to_value()) };
    Ok(scenario.get(&key).ok_or_else(|| ScenarioError::new(key, "the scenario has no such setting"))?)
}

/// A word for each boid, of a column of the state file that holds whole numbers, or of an attribute.
pub(crate) fn column(state: &State, name: &str) -> Result<Vec<u32>> {
    Ok(match Component::all(COLUMNS, 3).find(|component| component.name == name) {
        Some(component) => state.boids.iter().map(|boid| component.get(boid)).collect(),
        None => attribute(state, name)?.iter().map(|number| number.to_bits()).collect(),
    })
}

pub(crate) fn attribute<'a>(state: &'a State, name: &str) -> Result<&'a [f32]> {
    let hint = || suggestion(name, state.attributes.keys().map(String::as_str));
    Ok(state.attributes.get(name).ok_or_else(|| bad_input(format!("unknown attribute `{name}`; {}", hint())))?)
}

/// For each boid its parent's id or -1, and the step of its birth.
pub(crate) fn lives(state: &State) -> Vec<[i64; 2]> {
    let of_boid = |index: usize| {
        let life = state.lives.get(index).copied().unwrap_or_default();
        [life.parent.map_or(-1, u64::cast_signed), life.born.cast_signed()]
    };
    (0..state.boids.len()).map(of_boid).collect()
}

pub(crate) fn field_index(scenario: &Scenario, name: &str) -> Result<usize> {
    let hint = || suggestion(name, scenario.fields.keys().map(String::as_str));
    scenario.fields.get_index_of(name).ok_or_else(|| bad_input(format!("unknown field `{name}`; {}", hint())))
}

/// A row for each species, as the metrics file has it.
pub(crate) fn metrics(meter: &mut Meter, scenario: &Scenario, observed: Observed) -> Vec<toml::Table> {
    let rows = meter.rows(scenario, observed);
    let names = || meter.columns().map(|(name, _)| name.to_owned());
    rows.into_iter().map(|row| names().zip(row.into_iter().map(value)).collect()).collect()
}
