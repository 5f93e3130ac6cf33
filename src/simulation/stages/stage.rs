//! What a stage of the step may have: buffers, passes, work on the CPU, and state that is saved.

use std::{any::Any, borrow::Cow};

use glam::Vec3;

use crate::{
    gpu::{Bindings, Gpu, GpuError, Query, Shader, Staging},
    scenario::Scenario,
    simulation::{
        Error,
        passes::{Build, Layout, Pass, Room, WorldLayout},
        population::Planes,
        shared::{EventLog, Step},
    },
    state::{Life, State},
};

/// One stage. Only `new` is required. Wherever there are several `scenarios`, each is that of one world of an ensemble.
pub(in crate::simulation) trait Stage {
    /// Makes its buffers.
    fn new(start: &Starting<'_>) -> Self
    where
        Self: Sized;

    /// Its passes in one world, in order. Planning them needs no device.
    fn passes(_: Planning<'_>) -> Vec<Pass>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// Its buffers, by the names that shaders know them by. Any pass or picture may use them.
    fn bindings(&self) -> Bindings {
        Bindings::default()
    }

    /// Goes on under another scenario.
    fn change(&mut self, _: &Change<'_>) -> Result<(), GpuError> {
        Ok(())
    }

    /// Goes on with the same boids in buffers of another size.
    fn resize(&mut self, _: &Gpu, _: &Layout, _: &Room) {}

    /// What `change` may use when the boids migrate. They are compiled first, so that an error changes nothing.
    fn migration_shaders(_: &Scenario) -> Vec<Shader>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// Grows its buffers for whatever `step` may bring. Returns whether it has replaced one.
    fn make_room(
        &mut self,
        _: &Gpu,
        _: &mut wgpu::CommandEncoder,
        _scenarios: &[Scenario],
        _step: u64,
    ) -> Result<bool, Error> {
        Ok(false)
    }

    /// The most events that its passes may log because of `step`.
    fn most_events(&self, _: &Scenario, _step: u64) -> u64 {
        0
    }

    /// Records writes of what the timeline has changed in its buffers. Its passes' numbers follow by themselves.
    fn play(&mut self, _: &mut Staging, _: &mut wgpu::CommandEncoder, _: &mut Playing<'_>) {}

    /// Does its work on the CPU for the next step. What it writes takes effect between the last step and that one.
    fn begin_step(&mut self, _: &mut Staging, _: &mut wgpu::CommandEncoder, _: &mut Upcoming<'_>) {}

    /// What `begin_step` changes on the CPU, for when a step stalls and must be begun again.
    fn mark(&self) -> Mark {
        Box::new(())
    }

    /// Goes back to one of its own marks.
    fn rewind(&mut self, _: Mark) {}

    /// Whether beginning `step` would write over something that a rewind to the mark needs.
    fn would_spoil(&self, _: &Mark, _scenarios: &[Scenario], _step: u64) -> bool {
        false
    }

    /// Adds what it keeps to a state that is being read back.
    fn save(&self, state: Query<State>) -> Query<State> {
        state
    }
}

pub(in crate::simulation) type Mark = Box<dyn Any + Send + Sync>;

/// What a simulation starts from.
pub(in crate::simulation) struct Starting<'a> {
    pub gpu: &'a Gpu,
    pub scenarios: &'a [Scenario],
    pub states: &'a [&'a State],
    pub layout: &'a Layout,
    pub room: &'a Room,
    /// Where the population can change.
    pub lives: Option<&'a [Life]>,
    /// The values of each of the first world's fields.
    pub fields: &'a [Cow<'a, [f32]>],
}

/// One world, whose passes are being planned.
#[derive(Clone, Copy)]
pub(in crate::simulation) struct Planning<'a> {
    pub world: WorldLayout<'a>,
    pub scenario: &'a Scenario,
    pub planes: &'a Planes,
    pub build: Build,
}

/// The new scenario of a lone world.
pub(in crate::simulation) struct Change<'a> {
    pub gpu: &'a Gpu,
    pub scenario: &'a Scenario,
    pub layout: &'a Layout,
    /// If the boids have migrated to new buffers: how much the world has grown along each axis.
    pub stretch: Option<Vec3>,
    /// For each field, the values that it starts again with, unless it keeps its own.
    pub fields: &'a [Option<Vec<f32>>],
}

/// The first world's timeline, ahead of a step.
pub(in crate::simulation) struct Playing<'a> {
    pub step: u64,
    /// As it was written.
    pub scenario: &'a Scenario,
    /// With the values of that step.
    pub present: &'a mut Scenario,
    /// Some value is not the one that the GPU has.
    pub has_changed: bool,
}

/// The next step.
pub(in crate::simulation) struct Upcoming<'a> {
    pub step: u64,
    /// The first world's, as it was written.
    pub scenario: &'a Scenario,
    /// With the values of that step.
    pub scenarios: &'a [Scenario],
    /// What shaders will find in `world.step`, for each world.
    pub numbers: &'a mut [Step],
    pub events: &'a mut EventLog,
}
