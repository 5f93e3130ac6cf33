//! The exact motion of the first few boids.

use glam::Vec3;

use super::chosen::Chosen;
use crate::{
    gpu::{Bindings, GpuError, Readback, Shader, gpu_struct},
    scenario::Scenario,
    simulation::{Simulation, space},
};

gpu_struct!(Sighting in "packed/follow" {
    position: Vec3,
    id_low: u32,
    velocity: Vec3,
    not_id_high: u32,
});

/// The followed boids after one step.
pub(crate) struct Followed {
    pub step: u64,
    /// In rising order.
    pub ids: Vec<u64>,
    sightings: Vec<Sighting>,
    dimensions: usize,
}

impl Followed {
    /// The position and the velocity of a boid, if it is followed.
    pub fn motion(&self, id: u64) -> Option<[Vec<f32>; 2]> {
        let Sighting { position, velocity, .. } = self.sightings[self.ids.binary_search(&id).ok()?];
        Some([position, velocity].map(|vector| vector.as_ref()[..self.dimensions].to_vec()))
    }
}

pub(crate) struct Follower(Chosen);

impl Follower {
    /// Follows the boids with the `count` lowest ids. When one of them dies, a newborn takes its place.
    pub fn new(simulation: &Simulation, count: usize) -> Self {
        let scenario = simulation.scenario();
        let mut rows: Vec<u32> = match scenario.has_turnover() {
            true => (0..crate::max_boids(&simulation.gpu().device().limits()) / 2).take(count).collect(),
            false => (0..scenario.species.len()).flat_map(|species| simulation.ids(species).take(count)).collect(),
        };
        rows.sort_unstable();
        rows.truncate(count);
        Self(Chosen::new(simulation.gpu(), &rows, (rows.len() * size_of::<Sighting>()) as u64))
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        Shader::compute("packed/follow", "follow", space(scenario))
    }

    pub fn read(&self, simulation: &Simulation) -> Result<Readback<Followed>, GpuError> {
        let (step, dimensions) = (simulation.step_count(), simulation.scenario().dimensions());
        let everyone = [(Bindings::default(), simulation.slot_count())];
        self.0.gather(simulation, &Self::shader(simulation.scenario()), everyone, move |bytes| {
            let id_of = |seen: &Sighting| u64::from(seen.id_low) | u64::from(!seen.not_id_high) << 32;
            let mut sightings: Vec<Sighting> = bytemuck::pod_collect_to_vec(bytes);
            sightings.retain(|seen| seen.not_id_high != 0);
            sightings.sort_unstable_by_key(id_of);
            Followed { step, ids: sightings.iter().map(id_of).collect(), sightings, dimensions }
        })
    }
}
