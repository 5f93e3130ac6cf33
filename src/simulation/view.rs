//! A flock as a renderer sees it.

use std::{ops::Range, sync::Arc};

use super::{FlockBuffers, Simulation, passes::rung_for};
use crate::{
    gpu::{BindGroups, Bindings, Borrowers},
    scenario::Scenario,
};

/// All that is needed to draw a flock as it is after its last step. It can't change the flock.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FlockView<'a> {
    /// As [`Simulation::scenario`].
    pub scenario: &'a Scenario,
    /// How many steps have been recorded.
    pub step: u64,
    /// The boids.
    pub buffers: &'a FlockBuffers,
    /// The elements of the buffers that each species fills, or may fill if its number can change.
    pub slots: Vec<Range<u32>>,
    /// Where that is so: for each species, a buffer and the byte at which it has the number of the living, as a `u32`.
    /// They fill the first of their slots. Copy it into the instance count of an indirect draw.
    pub living: Option<Vec<(&'a wgpu::Buffer, u64)>>,
    /// In a fixed population, all ids are below this.
    pub id_limit: u32,
    /// The boid that was named to [`Simulation::inspect`].
    pub inspected: Option<u32>,
    /// The numbers of the worms that may be out: the first, and how many.
    pub(crate) worm_numbers: (u32, u32),
    /// Where the inspected boid's report is.
    pub(crate) report: (&'a wgpu::Buffer, u64),
    /// Where the size of the largest species' cells is, as three floats.
    pub(crate) cell_size: (&'a wgpu::Buffer, u64),
    bindings: &'a Bindings,
    borrowers: &'a Borrowers,
}

impl FlockView<'_> {
    pub(crate) fn slot_count(&self) -> u32 {
        self.slots.last().map_or(0, |slots| slots.end)
    }

    /// For a caller that caches bind groups. `cache` is cleared when a buffer is replaced or dropped.
    pub(crate) fn lend_bindings(&self, cache: &Arc<BindGroups>) -> &Bindings {
        self.borrowers.add(cache);
        self.bindings
    }
}

impl Simulation {
    /// The flock to draw, for [`Renderer`](crate::render::Renderer) or for shaders of your own.
    pub fn view(&self) -> FlockView<'_> {
        let largest = self.scenario().largest_species();
        let living = self.outlook.as_ref().and_then(|_| self.recent_counts().nth(largest));
        let rung = living.map(|living| rung_for(self.scenario().species[largest].count, living));
        FlockView {
            scenario: self.scenario(),
            step: self.step,
            buffers: self.buffers(),
            slots: self.slots().collect(),
            living: self.population.living_counts(),
            id_limit: self.population.room.rows[0],
            inspected: self.inspected,
            worm_numbers: self.stages.worms.numbers(),
            report: self.counters.report(),
            cell_size: self.stages.sort.cell_size(largest, rung),
            bindings: &self.bindings,
            borrowers: &self.borrowers,
        }
    }
}
