//! The flock on the GPU.
//!
//! `population`, `attributes`, `index`, `obstacles`, `goals`, `worms`, `events` and `counters` each own their buffers.
//! `plan` compiles a scenario into passes, and `program` binds those to the buffers. [`Simulation`] puts them in order:
//! `step` and `submit` move it on, `change` gives it another scenario, and `read` asks the GPU about it.

mod admission;
mod attributes;
mod change;
mod constants;
mod counters;
#[cfg(not(target_arch = "wasm32"))]
mod ensemble;
mod error;
mod events;
mod goals;
mod index;
mod measure;
mod obstacles;
mod parameters;
mod pass;
mod plan;
mod pointer;
mod population;
#[cfg(not(target_arch = "wasm32"))]
mod profile;
mod program;
mod read;
mod rules;
mod status;
mod step;
mod submit;
mod timeline;
mod words;
mod work;
mod world;
mod worms;

pub use error::Error;
pub use measure::{AttributeMetrics, Metrics};
pub use pointer::Push;
pub use population::{FlockBuffers, max_boids};
pub use status::{Forces, Inspection, Status};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    measure::{Sampling, Spacing, Summary},
    profile::{PassTime, Profile},
};

pub(crate) use {
    admission::{check_fits, check_worms_fit, most_boids},
    measure::Evidence,
};
pub(crate) use {
    attributes::with_attributes,
    constants::space,
    counters::Report,
    error::require_at_most,
    obstacles::{obstacle_texels, with_obstacles},
    words::NONE,
};
pub(crate) use {
    ensemble::{ensemble_boids, ensemble_shaders},
    measure::Laps,
    submit::submitting_shaders,
};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {events::taking::AskedEvents, measure::Observed};

use std::{ops::Range, sync::Arc};

use glam::Vec3;

use crate::{
    gpu::{BindGroups, Bindings, Borrowers, Gpu, Staging},
    scenario::Scenario,
    state::State,
};
use {
    attributes::Attributes,
    counters::CounterBuffer,
    events::EventLog,
    goals::GoalTables,
    index::NeighbourIndex,
    measure::Baseline,
    obstacles::Obstacles,
    plan::{Build, Plan},
    population::Population,
    program::Program,
    submit::Submitter,
    timeline::Playhead,
    world::WorldUniforms,
    worms::Worms,
};

/// A scenario running on a GPU.
#[derive(Debug)]
pub struct Simulation {
    gpu: Gpu,
    /// One for each world. Only an ensemble, which stays inside this crate, has more than one.
    scenarios: Vec<Scenario>,
    baselines: Vec<Baseline>,
    build: Build,
    step: u64,
    push: Option<Push>,
    inspected: Option<u32>,
    playhead: Option<Playhead>,

    world: WorldUniforms,
    obstacles: Obstacles,
    goals: GoalTables,
    population: Population,
    attributes: Attributes,
    index: NeighbourIndex,
    worms: Worms,
    events: EventLog,
    counters: CounterBuffer,

    /// The buffers of those parts, by the names that shaders know them by.
    bindings: Bindings,
    program: Program,
    submitter: Submitter,
    staging: Staging,
    borrowers: Borrowers,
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

    /// Goes on from `state`, which decides the counts.
    ///
    /// # Errors
    /// If the scenario is not valid, the state doesn't fit it, or they are too large for the adapter.
    pub fn from_state(gpu: &Gpu, scenario: &Scenario, state: &State) -> Result<Self, Error> {
        Self::build(gpu, vec![admission::admit(gpu, scenario, state)?], &[state], Build::lone(gpu.kernels))
    }

    /// The scenarios have been admitted with their states, which are at one step.
    fn build(gpu: &Gpu, scenarios: Vec<Scenario>, states: &[&State], build: Build) -> Result<Self, Error> {
        let baselines = scenarios.iter().zip(states).map(|(scenario, state)| Baseline::new(scenario, state));
        let baselines = baselines.collect::<Result<_, _>>()?;
        let id_limits: Vec<_> = states.iter().map(|state| state.id_limit()).collect();
        let plan = Plan::new(&scenarios, &id_limits, build);
        gpu.compile_all(plan.shaders())?;

        let mut simulation = Self {
            gpu: gpu.clone(),
            baselines,
            build,
            step: states[0].step,
            push: None,
            inspected: scenarios[0].look.inspect,
            world: WorldUniforms::new(gpu, &scenarios, &id_limits),
            obstacles: Obstacles::new(gpu, &scenarios[0]),
            goals: GoalTables::new(gpu, &scenarios[0]),
            playhead: Playhead::new(&scenarios),
            population: Population::new(gpu, &scenarios, states),
            attributes: Attributes::new(gpu, &scenarios, states).map_err(Error::State)?,
            index: NeighbourIndex::new(gpu, &plan.layout),
            worms: Worms::new(gpu, &scenarios, states),
            events: EventLog::new(gpu),
            counters: CounterBuffer::new(gpu, states),
            bindings: Bindings::default(),
            program: Program::new(gpu),
            submitter: Submitter::default(),
            staging: Staging::new(gpu),
            borrowers: Borrowers::default(),
            scenarios,
        };
        simulation.submitter.guard_against_crowds(&simulation.scenarios);
        simulation.collect_bindings();
        simulation.program.set_passes(gpu, plan.passes, &simulation.bindings)?;
        gpu.check()?;
        Ok(simulation)
    }

    /// From `state`, or without one from the seed.
    pub(crate) fn starting(gpu: &Gpu, scenario: &Scenario, state: Option<&State>) -> Result<Self, Error> {
        state.map_or_else(|| Self::new(gpu, scenario), |state| Self::from_state(gpu, scenario, state))
    }

    /// The scenario, with the counts that the flock really has. [`Scenario::at`] gives its keyed settings.
    pub fn scenario(&self) -> &Scenario {
        &self.scenarios[0]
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
        &self.population.drawable
    }

    /// The elements of the buffers that each species fills, in the scenario's order.
    pub fn slots(&self) -> impl Iterator<Item = Range<u32>> {
        self.population.slots()
    }

    /// The size of all its buffers on the GPU.
    pub fn bytes(&self) -> u64 {
        self.bindings.bytes()
    }

    /// Moves the scenario's pointer, if it has one. `None` puts it back where the scenario says.
    pub fn set_pointer(&mut self, position: Option<Vec3>) {
        self.set_push(
            self.scenario().pointer.as_ref().zip(position).map(|(pointer, position)| Push::of(pointer, position)),
        );
    }

    /// Pushes in a way of your own, in place of the scenario's pointer. One that is not finite is ignored.
    pub fn set_push(&mut self, push: Option<Push>) {
        self.push = push.filter(|push| (push.position + push.axis + push.radius + push.weight).is_finite());
    }

    /// Makes a worm pop up in the next step. A place that is not finite is ignored.
    pub fn drop_worm(&mut self, position: Vec3) {
        if position.is_finite() {
            self.worms.drop_at(position);
        }
    }

    /// Has each step from now on report on the boid with this id.
    pub fn inspect(&mut self, id: Option<u32>) {
        self.inspected = id;
    }

    /// The id that was named to [`Simulation::inspect`].
    pub(crate) fn inspected(&self) -> Option<u32> {
        self.inspected
    }

    /// The ids of a species' members, in rising order.
    pub(crate) fn ids(&self, species: usize) -> impl Iterator<Item = u32> {
        self.population.ids(species)
    }

    /// The numbers of the worms that may be out: the first, and how many.
    pub(crate) fn worm_numbers(&self) -> (u32, u32) {
        self.worms.numbers()
    }

    /// All ids are below this.
    pub(crate) fn id_limit(&self) -> u32 {
        self.population.id_limits[0]
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The bindings, for a caller that caches bind groups. `cache` is cleared when a buffer is replaced or dropped.
    pub(crate) fn lend_bindings(&self, cache: &Arc<BindGroups>) -> &Bindings {
        self.borrowers.add(cache);
        &self.bindings
    }

    /// Copies the inspected boid's [`Report`] to the start of `target`.
    pub(crate) fn copy_report(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer) {
        self.counters.copy_report(encoder, target);
    }

    /// Copies the size of a species' cells, three floats, to the byte `offset` of `target`.
    pub(crate) fn copy_cell_size(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        species: usize,
        target: &wgpu::Buffer,
        offset: u64,
    ) {
        self.index.copy_cell_size(encoder, species, target, offset);
    }

    /// Every shader that stepping, changing and [`Simulation::read_metrics`] use under a valid scenario.
    pub(crate) fn shaders(
        scenario: &Scenario,
        kernels: crate::gpu::Kernels,
    ) -> impl Iterator<Item = crate::gpu::Shader> + use<> {
        let of_step: Vec<_> = Plan::outline(scenario, kernels).shaders().collect();
        let of_changes = change::migration_shaders(scenario).into_iter().chain(Attributes::shader(scenario));
        let locates = scenario.camera.ride.is_some() || scenario.dimensions() == 3;
        let of_locating = locates.then(|| measure::locating_shader(scenario));
        of_step.into_iter().chain(of_changes).chain(measure::shaders(scenario)).chain(of_locating)
    }

    /// Call it when a part may have replaced a buffer.
    fn collect_bindings(&mut self) {
        let parts = [
            self.world.bindings(),
            self.obstacles.bindings(),
            self.goals.bindings(),
            self.population.bindings(),
            self.attributes.bindings(),
            self.index.bindings(),
            self.worms.bindings(),
            self.events.bindings(),
            self.counters.bindings(),
        ];
        let bindings = parts.iter().fold(Bindings::default(), |all, part| all.and(part));
        if bindings != self.bindings {
            (self.bindings, self.borrowers) = (bindings, Borrowers::default());
            self.submitter.unbind();
        }
    }
}
