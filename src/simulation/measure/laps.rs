//! How often each boid has gone round a wrapping world, which turns its position into an unwrapped one.
//!
//! Laps are counted at every step, so they are right however seldom they are read.

use glam::{IVec3, IVec4};

use crate::{
    gpu::{Dispatch, Gpu, GpuError, Query, Readback, Shader},
    scenario::Scenario,
    simulation::{Simulation, space},
    state::Boid,
};

pub(crate) struct Laps {
    gpu: Gpu,
    by_id: wgpu::Buffer,
    count: Dispatch,
}

impl Laps {
    /// Starts from these boids' `earlier` laps, and otherwise from 0.
    pub fn new(simulation: &Simulation, boids: &[Boid], earlier: &[IVec3]) -> Result<Self, GpuError> {
        let gpu = simulation.gpu.clone();
        let mut laps = vec![IVec4::ZERO; simulation.population.id_limits[0] as usize];
        for (boid, earlier) in boids.iter().zip(earlier) {
            laps[boid.id as usize] = earlier.extend(0);
        }
        let by_id = gpu.storage("Laps::by_id", size_of_val(laps.as_slice()) as u64);
        gpu.write(&by_id, 0, &laps);
        let shader = Self::shader(simulation.scenario());
        let bindings = simulation.bindings().with("laps", &by_id);
        let count = Dispatch::new(&gpu, &shader, &bindings, simulation.scenario().total_count() as u32)?;
        Ok(Self { gpu, by_id, count })
    }

    pub fn shader(scenario: &Scenario) -> Shader {
        Shader::compute("measure/laps", "count_laps", space(scenario))
    }

    /// Call it once after each step.
    pub fn count(&self) {
        self.count.submit(&self.gpu, "Laps::count");
    }

    /// Asks for the laps by id.
    pub fn read(&self) -> Readback<Vec<IVec4>> {
        Query::values(&self.by_id, self.by_id.size() / size_of::<IVec4>() as u64).ask(&self.gpu)
    }
}
