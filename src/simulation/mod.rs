//! The flock on the GPU.
//!
//! A step is a list of `stages`, which work on the boids in `population`. `plan` collects their passes for a scenario,
//! and `passes` binds those to the buffers. [`Simulation`] puts it all together: `step` and `submit` move it on,
//! `resize` makes room for births, `change` gives it another scenario, `assign` steers boids from outside, and `read`, `measure` and `census` ask the GPU
//! about it.

mod admission;
mod assign;
mod brush;
mod carry;
mod census;
mod change;
mod ensemble;
mod error;
mod measure;
mod passes;
mod plan;
mod pointer;
mod population;
#[cfg(not(target_arch = "wasm32"))]
mod profile;
mod read;
mod resize;
mod shared;
mod stages;
mod status;
mod step;
mod submit;
#[cfg(not(target_arch = "wasm32"))]
mod summary;
mod timeline;
mod totals;
mod view;

pub use crate::measures::{AttributeMetrics, Metrics};
pub use {
    assign::Assigned,
    error::Error,
    pointer::Push,
    population::{FlockBuffers, max_boids},
    status::{Forces, Inspection, Status},
    view::FlockView,
};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    measure::Spacing,
    profile::{PassTime, Profile},
    summary::{Sampling, Summary},
};

pub(crate) use {
    admission::{check_fits, check_worms_fit, most_boids},
    brush::Stroke,
    census::{Censuses, FlockMarks},
    ensemble::{Ensemble, can_share, ensemble_boids},
    error::require_at_most,
    measure::{Evidence, Histogram, Laps, Meter, Observed, Sighting},
    population::{space, with_attributes},
    shared::{AskedEvents, NONE, Report, split_time},
    stages::{most_field_cells, obstacle_texels, with_obstacles},
    submit::submitting_shaders,
};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {assign::assigning_shader, ensemble::run_shaders, summary::Series};

use std::{ops::Range, sync::Arc};

use glam::Vec3;

use crate::{
    gpu::{Bindings, Borrowers, Gpu, GpuError, Kernels, Shader, Staging},
    scenario::Scenario,
    state::{State, check_field},
};
use {
    assign::Assigner,
    measure::Baseline,
    passes::{Build, Program, Room},
    plan::Plan,
    population::Population,
    resize::Outlook,
    shared::{CounterBuffer, EventLog, WorldUniforms},
    stages::{Stages, Starting},
    submit::Submitter,
    timeline::Playhead,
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
    /// Where the population can change.
    outlook: Option<Outlook>,

    world: WorldUniforms,
    population: Population,
    events: EventLog,
    counters: CounterBuffer,
    stages: Stages,

    /// The buffers of those parts, by the names that shaders know them by.
    bindings: Bindings,
    program: Program,
    submitter: Submitter,
    staging: Staging,
    assigner: Option<Assigner>,
    borrowers: Borrowers,
    /// It is replaced whenever passes that were made for the simulation no longer fit it.
    edition: Arc<()>,
}

impl Simulation {
    /// Starts `scenario` from its seed.
    ///
    /// # Errors
    /// If the scenario is not valid or is too large for the adapter.
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self, Error> {
        Self::starting(gpu, scenario, None)
    }

    /// Goes on from `state`, which decides the counts.
    ///
    /// # Errors
    /// If the scenario is not valid, the state doesn't fit it, or they are too large for the adapter.
    pub fn from_state(gpu: &Gpu, scenario: &Scenario, state: &State) -> Result<Self, Error> {
        Self::starting(gpu, scenario, Some(state))
    }

    /// From `state`, or without one from the seed.
    pub(crate) fn starting(gpu: &Gpu, scenario: &Scenario, state: Option<&State>) -> Result<Self, Error> {
        Self::start(gpu, scenario, state, Build::lone(gpu.kernels))
    }

    /// Likewise for a view, which may sample a crowd to keep its pace unless the scenario has a `neighbour_budget`.
    pub(crate) fn live(gpu: &Gpu, scenario: &Scenario, state: Option<&State>) -> Result<Self, Error> {
        Self::start(gpu, scenario, state, Build::live(gpu.kernels))
    }

    fn start(gpu: &Gpu, scenario: &Scenario, state: Option<&State>, build: Build) -> Result<Self, Error> {
        let Some(state) = state else {
            admission::check_fits(gpu, scenario)?;
            return Self::start(gpu, scenario, Some(&State::start(scenario)), build);
        };
        Self::build(gpu, vec![admission::admit(gpu, scenario, state)?], &[state], build)
    }

    /// The scenarios have been admitted with their states, which are at one step.
    fn build(gpu: &Gpu, scenarios: Vec<Scenario>, states: &[&State], build: Build) -> Result<Self, Error> {
        let baselines = scenarios.iter().zip(states).map(|(scenario, state)| Baseline::new(scenario, state));
        let baselines = baselines.collect::<Result<_, _>>()?;
        let (scenario, state) = (&scenarios[0], states[0]);
        let outlook = Outlook::new(gpu, scenario, state);
        let lives = outlook.as_ref().map(|_| state.whole_lives()).transpose().map_err(Error::State)?;
        let (lives, fields) = (lives.as_deref(), (0..scenario.fields.len()).map(|index| state.field(scenario, index)));
        let fields = &fields.collect::<Result<Vec<_>, _>>().map_err(Error::State)?;
        let room = &match outlook.as_ref().zip(lives) {
            Some((outlook, lives)) => outlook.first_room(lives)?,
            None => Room::fixed(&scenarios, states.iter().map(|state| state.id_limit()).collect()),
        };
        let budgeted: Vec<_> = scenarios.iter().map(|scenario| build.budgeted(scenario).into_owned()).collect();
        let plan = Plan::new(&budgeted, room, build);
        gpu.compile_all(plan.shaders())?;

        let mut simulation = Self {
            gpu: gpu.clone(),
            baselines,
            build,
            step: states[0].step,
            push: None,
            inspected: scenarios[0].look.inspect,
            world: WorldUniforms::new(gpu, &budgeted, room.totals(), &room.rows),
            outlook,
            playhead: Playhead::new(&scenarios),
            population: Population::new(gpu, &scenarios, states, lives, room.clone()).map_err(Error::State)?,
            stages: Stages::new(&Starting {
                gpu,
                scenarios: &scenarios,
                states,
                layout: &plan.layout,
                room,
                lives,
                fields,
            }),
            events: EventLog::new(gpu),
            counters: CounterBuffer::new(gpu, states),
            bindings: Bindings::default(),
            program: Program::new(gpu),
            submitter: Submitter::default(),
            staging: Staging::new(gpu),
            assigner: None,
            borrowers: Borrowers::default(),
            edition: Arc::default(),
            scenarios,
        };
        simulation.submitter.guard_against_crowds(&budgeted, room);
        simulation.share_headcounts();
        simulation.collect_bindings();
        simulation.program.set_passes(gpu, plan.passes, &simulation.bindings)?;
        gpu.check()?;
        Ok(simulation)
    }

    /// The scenario, with the counts that the flock really has, or started with if they can change. [`Scenario::at`] gives its keyed settings.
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

    /// The buffers to draw from. They are replaced only by [`Simulation::set_scenario`], and by a step where the population
    /// can change.
    pub fn buffers(&self) -> &FlockBuffers {
        &self.population.drawable
    }

    /// The elements of the buffers that each species fills, in the scenario's order. Where a population can change,
    /// the living fill only the first of theirs, and [`FlockView::living`] says how many.
    pub fn slots(&self) -> impl Iterator<Item = Range<u32>> {
        self.population.slots()
    }

    /// The size of all its buffers on the GPU.
    pub fn bytes(&self) -> u64 {
        self.bindings.bytes()
    }

    /// Moves the scenario's pointer, if it has one. `None` puts it back where the scenario says.
    pub fn set_pointer(&mut self, position: Option<Vec3>) {
        let moved = self.scenario().pointer.as_ref().zip(position);
        self.set_push(moved.map(|(pointer, position)| Push::of(pointer, position)));
    }

    /// Pushes in a way of your own, in place of the scenario's pointer. One that is not finite is ignored.
    pub fn set_push(&mut self, push: Option<Push>) {
        self.push = push.filter(|push| (push.position + push.axis + push.radius + push.weight).is_finite());
    }

    /// Replaces the values of the field with this place in the scenario. First submit the steps that you have recorded.
    ///
    /// # Errors
    /// If there is no such field, or they are not a finite number for each of its cells.
    pub fn set_field(&mut self, index: usize, values: &[f32]) -> Result<(), Error> {
        let (name, field) =
            self.scenario().fields.get_index(index).ok_or_else(|| Error::State("there is no such field".to_owned()))?;
        check_field(name, field.cell_count(), values).map_err(Error::State)?;
        self.stages.fields.write(&self.gpu, index, values);
        Ok(())
    }

    /// Makes a worm pop up in the next step. A place that is not finite is ignored.
    pub fn drop_worm(&mut self, position: Vec3) {
        if position.is_finite() {
            self.stages.worms.drop_at(position);
        }
    }

    /// Has each step from now on report on the boid with this id, or with these low 32 bits of it.
    pub fn inspect(&mut self, id: Option<u32>) {
        self.inspected = id;
    }

    /// The id that was named to [`Simulation::inspect`].
    pub(crate) fn inspected(&self) -> Option<u32> {
        self.inspected
    }

    /// The ids of a species' members in a fixed population, in rising order.
    pub(crate) fn ids(&self, species: usize) -> impl Iterator<Item = u32> {
        self.population.ids(species)
    }

    /// The numbers of the worms that may be out: the first, and how many.
    pub(crate) fn worm_numbers(&self) -> (u32, u32) {
        self.stages.worms.numbers()
    }

    /// How many a flock starts with under a valid scenario.
    pub(crate) fn first_slots(scenario: &Scenario) -> u32 {
        Room::outline(scenario).slots.iter().sum()
    }

    /// How many slots there are, for all species of all worlds.
    pub(crate) fn slot_count(&self) -> u32 {
        self.population.room.slots.iter().sum()
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Every shader that a flock's steps, changes, marks, metrics and brush use under a valid scenario.
    pub(crate) fn shaders(
        scenario: &Scenario,
        kernels: Kernels,
        is_live: bool,
    ) -> impl Iterator<Item = Shader> + use<> {
        let build = Build { is_live, ..Build::lone(kernels) };
        let of_step: Vec<_> = Plan::outline(scenario, build).shaders().collect();
        let of_changes = change::changing_shaders(scenario, true);
        let locates = scenario.camera.ride.is_some() || scenario.dimensions() == 3;
        let of_locating = locates.then(|| measure::locating_shader(scenario));
        let marking = census::Questions::of_picture(scenario);
        let of_marks = marking.map(|questions| census::shaders(scenario, build, &questions));
        let of_measures = measure::shaders(scenario).into_iter().chain(of_locating).chain(of_marks.unwrap_or_default());
        let of_viewer = measure::histogram_shaders(scenario).1.into_iter().chain(brush::painting_shader(scenario));
        of_step
            .into_iter()
            .chain(submit::gating_shaders(scenario))
            .chain(of_changes)
            .chain(of_measures)
            .chain(of_viewer)
    }

    /// For when a buffer or a pipeline has been replaced.
    pub(crate) fn rebind(&mut self) -> Result<(), GpuError> {
        self.collect_bindings();
        self.submitter.unbind();
        self.program.rebind(&self.gpu, &self.bindings)
    }

    /// Call it when a part may have replaced a buffer.
    fn collect_bindings(&mut self) {
        self.edition = Arc::default();
        let shared =
            [self.world.bindings(), self.population.bindings(), self.events.bindings(), self.counters.bindings()];
        let parts = shared.into_iter().chain(self.stages.iter().map(|stage| stage.bindings()));
        let bindings = parts.fold(Bindings::default(), |all, part| all.and(&part));
        if bindings != self.bindings {
            (self.bindings, self.borrowers, self.assigner) = (bindings, Borrowers::default(), None);
            self.submitter.unbind();
        }
    }
}
