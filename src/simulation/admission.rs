//! What a scenario and a state must meet before anything is allocated for them.

use glam::Vec3;

use super::{
    Error, largest_buffer, max_boids,
    records::{NEIGHBOUR_BITS, Worm},
    require_at_most,
};
use crate::{
    gpu::Gpu,
    scenario::{Edges, Scenario},
    state::{Boid, LARGEST_COORDINATE, State},
};

pub(crate) fn check_fits(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    require_at_most("boids", scenario.total_count(), max_boids(&gpu.device().limits()).into())?;
    Ok(scenario.validate()?)
}

pub(super) fn check_state(scenario: &Scenario, state: &State) -> Result<(), Error> {
    let is_sound = |vector: Vec3| vector.abs().cmple(Vec3::splat(LARGEST_COORDINATE)).all();
    let fault = |boid: &Boid| match boid {
        _ if boid.id >= NEIGHBOUR_BITS || boid.neighbours > NEIGHBOUR_BITS => {
            Some("its id or neighbours are beyond any flock's size")
        }
        _ if boid.species >= scenario.species.len() => Some("its species is not in the scenario"),
        _ if !is_sound(boid.position) || !is_sound(boid.velocity) => {
            Some("its position and velocity must be within ±1e15")
        }
        _ if boid.target.is_some_and(|index| index as usize >= state.worms.len()) => {
            Some("its target is not among the worms")
        }
        _ => None,
    };
    if let Some((id, fault)) = state.boids.iter().find_map(|boid| Some((boid.id, fault(boid)?))) {
        return Err(Error::State(format!("boid {id}: {fault}")));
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

/// Refuses `steps` steps in which more worms would be out at once than the adapter holds.
pub(crate) fn check_worms_fit(gpu: &Gpu, scenario: &Scenario, steps: u64) -> Result<(), Error> {
    // A step makes room for its new worms before the oldest hide.
    let out = scenario.worms.as_ref().map_or(0.0, |worms| worms.rate * steps.min(u64::from(worms.lifetime) + 1) as f64);
    require_at_most("worms at once", out as u64, max_worms(gpu))
}

pub(super) fn max_worms(gpu: &Gpu) -> u64 {
    1 << (largest_buffer(&gpu.device().limits()) / size_of::<Worm>() as u64).ilog2()
}

/// The shortest offset across a seam is only found between positions inside the world.
pub(super) fn in_world(scenario: &Scenario, mut boid: Boid) -> Boid {
    if scenario.world.edges == Edges::Wrap {
        for (axis, &side) in scenario.world.size.iter().enumerate() {
            // Just below zero, the first remainder rounds to `side` itself.
            boid.position[axis] = boid.position[axis].rem_euclid(side as f32) % side as f32;
        }
    }
    boid
}
