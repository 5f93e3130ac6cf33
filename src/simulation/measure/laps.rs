//! How often each boid has gone round a wrapping world, which turns its position into an unwrapped one.
//!
//! Laps are counted at every step, so they are right however seldom they are read.

use std::sync::Arc;

use glam::{IVec3, IVec4};

use crate::{
    gpu::{Dispatch, GpuError, Query, Readback, Shader},
    scenario::Scenario,
    simulation::{Simulation, space},
    state::State,
};

pub(crate) struct Laps {
    by_row: wgpu::Buffer,
    /// For children to start from.
    old: Option<wgpu::Buffer>,
    count: Dispatch,
    edition: Arc<()>,
}

impl Laps {
    /// Starts from the `earlier` laps of a state's boids, and otherwise from 0.
    pub fn new(simulation: &Simulation, earlier: Option<(&State, &[IVec3])>) -> Result<Self, GpuError> {
        let (laps, mut by_row) =
            (Self::zeroed(simulation)?, vec![IVec4::ZERO; simulation.population.room.rows[0] as usize]);
        for (row, earlier) in earlier.iter().flat_map(|(state, laps)| state.rows().zip(*laps)) {
            by_row.get_mut(row).into_iter().for_each(|own| *own = earlier.extend(0));
        }
        simulation.gpu.write(&laps.by_row, 0, &by_row);
        let ([begin, _], bindings) =
            (Self::shaders(simulation.scenario()), simulation.bindings().with("laps", &laps.by_row));
        Dispatch::new(&simulation.gpu, &begin, &bindings, simulation.slot_count())?
            .submit(&simulation.gpu, "Laps::new");
        Ok(laps)
    }

    fn zeroed(simulation: &Simulation) -> Result<Self, GpuError> {
        let (gpu, rows) = (&simulation.gpu, u64::from(simulation.population.room.rows[0]));
        let by_row = gpu.storage("Laps::by_row", rows * size_of::<IVec4>() as u64);
        let old = simulation.scenario().has_turnover().then(|| gpu.storage("Laps::old", by_row.size()));
        let mut bindings = simulation.bindings().with("laps", &by_row);
        if let Some(old) = &old {
            bindings = bindings.with("old_laps", old).with("lists", simulation.stages.sort.keys());
        }
        let [_, count] = Self::shaders(simulation.scenario());
        let count = Dispatch::new(gpu, &count, &bindings, simulation.slot_count())?;
        Ok(Self { by_row, old, count, edition: simulation.edition.clone() })
    }

    pub fn shaders(scenario: &Scenario) -> [Shader; 2] {
        ["begin_laps", "count_laps"].map(|name| Shader::compute("measure/laps", name, space(scenario)))
    }

    /// Call it once after each step.
    pub fn count(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        let mut encoder = simulation.gpu.encoder("Laps::count");
        if !Arc::ptr_eq(&self.edition, &simulation.edition) {
            let old = std::mem::replace(self, Self::zeroed(simulation)?).by_row;
            encoder.copy_buffer_to_buffer(&old, 0, &self.by_row, 0, old.size().min(self.by_row.size()));
        }
        self.old.iter().for_each(|old| encoder.copy_buffer_to_buffer(&self.by_row, 0, old, 0, None));
        self.count.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        simulation.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    /// Moves each boid of `state` on by its laps.
    pub fn unwrap(scenario: &Scenario, state: &mut State, laps: &[IVec3]) {
        let size = scenario.world.size.to_vec3().as_dvec3();
        for (boid, laps) in state.boids.iter_mut().zip(laps) {
            boid.position = (boid.position.as_dvec3() + laps.as_dvec3() * size).as_vec3();
        }
    }

    /// Asks for the state, and for the laps of each of its boids.
    pub fn read(&self, simulation: &Simulation) -> Readback<(State, Vec<IVec3>)> {
        let (state, rows) = (simulation.read_state(), self.by_row.size() / size_of::<IVec4>() as u64);
        state.and(Query::<Vec<IVec4>>::values(&self.by_row, rows).ask(&simulation.gpu)).map(|(state, by_row)| {
            let laps = state.rows().map(|row| by_row[row].truncate()).collect();
            (state, laps)
        })
    }
}
