//! The flock on the GPU. `passes.rs` lists the passes of a step, and `step.rs` records them.

mod admission;
mod buffers;
mod change;
mod error;
mod events;
mod id_ranges;
#[cfg(feature = "cli")]
mod laps;
mod layout;
mod measure;
mod outset;
mod passes;
mod plan;
mod pointer;
#[cfg(not(target_arch = "wasm32"))]
mod profile;
pub(crate) mod records;
mod shaders;
#[cfg(feature = "cli")]
mod spacing;
mod status;
mod step;
mod submits;
mod transfer;
mod uniforms;
mod warnings;
mod work;
mod worms;

pub use buffers::{FlockBuffers, max_boids};
pub use error::Error;
pub use measure::Metrics;
pub use pointer::Push;
#[cfg(not(target_arch = "wasm32"))]
pub use profile::{PassTime, Profile};
pub use status::{Forces, Inspection, Status};

pub(crate) use buffers::largest_buffer;
pub(crate) use error::require_at_most;
pub(crate) use {
    admission::{check_fits, check_worms_fit},
    shaders::space,
};
#[cfg(feature = "cli")]
pub(crate) use {laps::Laps, spacing::Spacing};

use std::ops::Range;

use crate::{
    gpu::{Bindings, Gpu, GpuError, Shader},
    scenario::Scenario,
    state::State,
};

/// A scenario running on a GPU.
#[derive(Debug)]
pub struct Simulation {
    gpu: Gpu,
    scenario: Scenario,
    step: u64,
    outset: outset::Outset,
    id_ranges: id_ranges::IdRanges,
    buffers: buffers::Buffers,
    plan: plan::Plan,
    worms: worms::Schedule,
    journal: Option<events::Journal>,
    push: Option<Push>,
    inspected: Option<u32>,
}

impl Simulation {
    /// Starts `scenario` from its seed.
    ///
    /// # Errors
    /// If the scenario is not valid or is too large for the adapter.
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self, Error> {
        admission::check_fits(gpu, scenario)?;
        Self::from_state(gpu, scenario, &State::start(scenario))
    }

    /// From `state`, or without one from the seed.
    pub(crate) fn starting(gpu: &Gpu, scenario: &Scenario, state: Option<&State>) -> Result<Self, Error> {
        state.map_or_else(|| Self::new(gpu, scenario), |state| Self::from_state(gpu, scenario, state))
    }

    /// The scenario, with the counts that the flock really has.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The device that it runs on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// How many steps have been recorded.
    pub fn step_count(&self) -> u64 {
        self.step
    }

    /// The buffers to draw from. They are replaced only by [`Simulation::set_scenario`].
    pub fn buffers(&self) -> &FlockBuffers {
        &self.buffers.flock
    }

    /// The elements of the buffers that each species fills, in the scenario's order.
    pub fn slots(&self) -> impl Iterator<Item = Range<u32>> {
        self.plan.layout.grids.iter().map(|grid| grid.first_slot..grid.first_slot + grid.count)
    }

    /// The size of all its buffers on the GPU.
    pub fn bytes(&self) -> u64 {
        self.buffers.bytes() + self.plan.bytes()
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.plan.bindings
    }

    /// Copies the inspected boid's [`records::Report`] to the start of `buffer`.
    pub(crate) fn copy_report(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let offset = std::mem::offset_of!(records::Counters, report) as u64;
        encoder.copy_buffer_to_buffer(&self.buffers.counters, offset, buffer, 0, size_of::<records::Report>() as u64);
    }

    /// The numbers of the worms that may be out: the first, and how many.
    pub(crate) fn worm_numbers(&self) -> (u32, u32) {
        (self.worms.first, self.worms.len)
    }

    /// Every shader that stepping, changing and [`Simulation::read_metrics`] use under a valid scenario.
    pub(crate) fn shaders(scenario: &Scenario) -> impl Iterator<Item = Shader> {
        let step = passes::passes(scenario, &layout::Layout::new(scenario), false).into_iter().map(|pass| pass.shader);
        step.chain(change::shaders(scenario)).chain(measure::shaders(scenario))
    }

    fn replan(&mut self) -> Result<(), GpuError> {
        self.plan = plan::Plan::new(&self.gpu, &self.scenario, &self.buffers, false)?;
        Ok(())
    }
}
