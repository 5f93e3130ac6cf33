//! The exact motion of the first few boids.

use std::sync::Arc;

use super::chosen::Chosen;
use crate::{
    gpu::{Dispatch, GpuError, Readback, Shader},
    scenario::Scenario,
    simulation::{Simulation, space},
};

/// A position and a velocity, as in `shaders/packed/follow.wesl`.
type Motion = [[f32; 4]; 2];

/// The followed boids after one step.
pub(crate) struct Followed {
    pub step: u64,
    /// In rising order.
    pub ids: Arc<[u32]>,
    motions: Vec<Motion>,
    dimensions: usize,
}

impl Followed {
    /// The position and the velocity of a boid, if it is followed.
    pub fn motion(&self, id: u32) -> Option<[Vec<f32>; 2]> {
        Some(self.motions[self.ids.binary_search(&id).ok()?].map(|vector| vector[..self.dimensions].to_vec()))
    }
}

pub(crate) struct Follower {
    ids: Arc<[u32]>,
    chosen: Chosen,
    dispatch: [Dispatch; 1],
}

impl Follower {
    /// Follows the boids with the `count` lowest ids.
    pub fn new(simulation: &Simulation, count: usize) -> Result<Self, GpuError> {
        let scenario = simulation.scenario();
        let mut ids: Vec<u32> =
            (0..scenario.species.len()).flat_map(|species| simulation.ids(species).take(count)).collect();
        ids.sort_unstable();
        ids.truncate(count);
        let chosen = Chosen::new(simulation, &ids, size_of::<Motion>());
        let dispatch =
            Dispatch::new(simulation.gpu(), &Self::shader(scenario), &chosen.bindings, scenario.total_count() as u32)?;
        Ok(Self { ids: ids.into(), chosen, dispatch: [dispatch] })
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        Shader::compute("packed/follow", "follow", space(scenario))
    }

    pub fn read(&self, simulation: &Simulation) -> Readback<Followed> {
        let (step, ids, dimensions) = (simulation.step_count(), self.ids.clone(), simulation.scenario().dimensions());
        self.chosen.gather(&self.dispatch, move |bytes| Followed {
            step,
            ids,
            motions: bytemuck::pod_collect_to_vec(bytes),
            dimensions,
        })
    }
}
