//! What a scenario and a state must meet before anything is allocated for them.

use glam::Vec3;

use super::{
    Error,
    error::require_at_most,
    max_boids,
    population::Planes,
    stages::{require_room_for_arrivals, require_room_for_fields, require_room_for_worms},
};
use crate::{
    cores,
    gpu::{Gpu, largest_buffer},
    scenario::Scenario,
    state::{
        Boid, LARGEST_COORDINATE, State, Turnover,
        columns::{COLUMNS, Column, ColumnKind, ID},
    },
};

/// As [`max_boids`], which the scenario's attributes may lower.
pub(crate) fn most_boids(gpu: &Gpu, scenario: &Scenario) -> u64 {
    let limits = gpu.device().limits();
    (largest_buffer(&limits) / Planes::of(scenario).bytes_per_row()).min(max_boids(&limits).into())
}

pub(crate) fn check_fits(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    require_at_most("boids", scenario.total_count(), max_boids(&gpu.device().limits()).into())?;
    scenario.validate()?;
    require_room_for_fields(gpu, scenario)?;
    require_room_for_arrivals(gpu, scenario)?;
    require_at_most("boids with these attributes", scenario.total_count(), most_boids(gpu, scenario))
}

/// Gives `scenario` with the counts of `state`, if the two can run.
pub(super) fn admit(gpu: &Gpu, scenario: &Scenario, state: &State) -> Result<Scenario, Error> {
    check_state(scenario, state)?;
    let mut scenario = scenario.clone();
    state.count_into(&mut scenario);
    check_fits(gpu, &scenario)?;
    match scenario.has_turnover() {
        true => check_lives(state)?,
        false => check_ids(gpu, &scenario, state.boids.last().map_or(0, |boid| boid.id.saturating_add(1)))?,
    }
    if let Some(name) = state.fields.keys().find(|&name| !scenario.fields.contains_key(name)) {
        return Err(Error::State(format!("the state has the field `{name:.64}`, which the scenario doesn't declare")));
    }
    check_attributes(&scenario, state)?;
    require_room_for_worms(gpu, state.worms.len() as u64)?;
    Ok(scenario)
}

fn check_state(scenario: &Scenario, state: &State) -> Result<(), Error> {
    let fault = |boid: &Boid| {
        let in_column = COLUMNS.iter().find_map(|column| Some((column.name, fault_in(column, boid, scenario)?)));
        let is_lost = boid.target.is_some_and(|index| index as usize >= state.worms.len());
        in_column.or(is_lost.then_some(("target", "is not among the worms")))
    };
    let faults = cores::map_parts(&state.boids, |part| part.iter().find_map(|boid| Some((boid.id, fault(boid)?))));
    if let Some((id, (column, fault))) = faults.into_iter().flatten().next() {
        return Err(Error::State(format!("boid {id}: its {column} {fault}")));
    }
    if !state.boids.is_sorted_by(|a, b| a.id < b.id) {
        return Err(Error::State("boids must be in id order, each id once".to_owned()));
    }
    let worms_are_sound = state.worms.iter().all(|worm| is_sound(worm.position) && worm.popped_up < state.step);
    if !worms_are_sound || !state.worms.is_sorted_by_key(|worm| worm.popped_up) {
        return Err(Error::State("worms must be within ±1e15, in the order in which they popped up".to_owned()));
    }
    if [state.step, state.unplanned_worms].into_iter().any(|count| count > u64::MAX / 2) {
        return Err(Error::State("the step or the count of worms is beyond any run".to_owned()));
    }
    Ok(())
}

fn check_lives(state: &State) -> Result<(), Error> {
    let is_possible = |own: &Turnover| {
        own.births.max(own.deaths) <= u64::MAX / 2 && own.arrived < 1 << 57 && (0.0..=1.0).contains(&own.owed)
    };
    let are_possible = state.first_free_id() <= u64::MAX / 2
        && state.turnover.iter().all(is_possible)
        && state.lives.iter().all(|life| life.birth_time.abs() < 1e30);
    are_possible
        .then_some(())
        .ok_or_else(|| Error::State("the ids, the ages or the counts of births are beyond any run".to_owned()))
}

fn check_attributes(scenario: &Scenario, state: &State) -> Result<(), Error> {
    for (name, values) in
        scenario.attribute_names().into_iter().zip(state.attribute_columns(scenario).map_err(Error::State)?)
    {
        let is_declared: Vec<_> = scenario.species.values().map(|species| species.has_attribute(name)).collect();
        for (boid, &value) in state.boids.iter().zip(values.iter()) {
            let fault = match is_declared[boid.species] {
                true if !value.is_finite() => "finite",
                false if value != 0.0 => "0, since its species doesn't declare it",
                _ => continue,
            };
            return Err(Error::State(format!("boid {}: its {name} must be {fault}", boid.id)));
        }
    }
    Ok(())
}

fn fault_in(column: &Column, boid: &Boid, scenario: &Scenario) -> Option<&'static str> {
    let words = (column.get)(boid);
    match column.kind {
        ColumnKind::Whole => (words[0] > column.most && column.name != ID.name).then_some("is beyond any flock's size"),
        ColumnKind::Species => (boid.species >= scenario.species.len()).then_some("is not in the scenario"),
        ColumnKind::Float | ColumnKind::Vector => (!is_sound(bytemuck::cast(words))).then_some("must be within ±1e15"),
    }
}

fn is_sound(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(LARGEST_COORDINATE)).all()
}

pub(super) fn check_ids(gpu: &Gpu, scenario: &Scenario, id_limit: u64) -> Result<(), Error> {
    require_at_most("ids", id_limit, most_boids(gpu, scenario))
}

/// Refuses `steps` steps in which more worms would be out at once than the adapter holds.
pub(crate) fn check_worms_fit(gpu: &Gpu, scenario: &Scenario, steps: u64) -> Result<(), Error> {
    require_room_for_worms(gpu, most_worms_out(scenario, steps))
}

/// Of those that pop up at the scenario's rate, in `steps` steps.
pub(super) fn most_worms_out(scenario: &Scenario, steps: u64) -> u64 {
    // A step makes room for its new worms before the oldest hide.
    scenario.at_most().worms.as_ref().map_or(0.0, |worms| worms.rate * steps.min(u64::from(worms.lifetime) + 1) as f64)
        as u64
}
