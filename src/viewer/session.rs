//! The flock that is open, and all that a user can do to it. A failure becomes a notice and changes nothing.

use std::{fmt::Display, task::Context, time::Duration};

use glam::{Vec2, Vec3};
use web_time::Instant;

use super::{
    Opening,
    clock::{Clock, Playback},
    commands::{Command, Commands},
    compiler::compile,
    edits,
    numbers::grouped,
    pacer::Pacer,
    readings::Readings,
    warnings::Warnings,
};
use crate::{
    Error, Gpu, GpuError, Readback, Scenario, Simulation,
    gpu::{Bindings, Shader},
    render::{Frame, Picture, Renderer, Shaders},
    scenario::{Key, Seed},
    simulation::{check_fits, check_worms_fit},
};

/// A flock that a software driver steps and draws fluidly.
const SOFTWARE_FLOCK: u32 = 5000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Debug)]
pub(super) struct Session {
    pub name: String,
    pub simulation: Simulation,
    /// Its camera is the current one; the scenario's is where the view started.
    pub frame: Frame,
    /// What a reset goes back to.
    pub defaults: Scenario,
    pub playback: Playback,
    /// A multiple of the scenario's pace.
    pub speed: f64,
    /// The camera keeps the inspected boid in the middle.
    pub follows: bool,
    pub readings: Readings,
    pub warnings: Warnings,
    pub notice: Option<Notice>,
    /// Larger presets open at this size.
    pub fluid_flock: Option<u32>,
    /// Counts what has been opened, so that a platform can tell when its file no longer is.
    pub openings: u32,
    pub clock: Clock,
    renderer: Renderer,
    pacer: Pacer,
    /// The scenario and defaults before a run of changes of size, so that rounding doesn't add up.
    unscaled: Option<[Scenario; 2]>,
    picking: Option<Readback<Option<u32>>>,
    commands: Commands,
    /// The buffers that were in use when the replaced ones were last freed.
    held: Bindings,
}

impl Session {
    /// `fluid_flock` is the most that a preset should open with. A software adapter lowers it.
    pub async fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        opening: Opening,
        fluid_flock: Option<u32>,
    ) -> Result<Self, Error> {
        let fluid_flock = if gpu.is_software() { Some(SOFTWARE_FLOCK) } else { fluid_flock };
        let mut opening = opening.counted();
        let full = opening.shrink_to(fluid_flock);
        let scenario = &opening.scenario;
        check_can_run(gpu, scenario)?;
        let needed = gpu.uncompiled(shaders(scenario, format, scenario.look.inspect.is_some()));
        compile(gpu, needed).await.map_err(GpuError::device)??;
        let mut session = Self {
            name: String::new(),
            simulation: Simulation::starting(gpu, scenario, opening.state.as_ref())?,
            frame: Frame::new(scenario, 1, 1),
            defaults: scenario.clone(),
            playback: Playback::Running,
            speed: 1.0,
            follows: false,
            readings: Readings::default(),
            warnings: Warnings::default(),
            notice: None,
            fluid_flock,
            openings: 0,
            clock: Clock::default(),
            renderer: Renderer::new(gpu, format),
            pacer: Pacer::default(),
            unscaled: None,
            picking: None,
            commands: Commands::default(),
            held: Bindings::default(),
        };
        session.adopt(opening);
        session.note_opening(full);
        Ok(session)
    }

    pub fn open(&mut self, opening: Opening) -> Result<(), Error> {
        let mut opening = opening.counted();
        let full = opening.shrink_to(self.fluid_flock);
        self.ask(Command::Open(opening))?;
        self.note_opening(full);
        Ok(())
    }

    pub fn gpu(&self) -> &Gpu {
        self.simulation.gpu()
    }

    /// The scenario that the user has asked for. It runs as soon as its shaders are compiled.
    pub fn wanted(&self) -> &Scenario {
        self.commands.scenario().unwrap_or(self.simulation.scenario())
    }

    /// The wanted scenario with the current camera.
    pub fn scenario(&self) -> Scenario {
        self.commands.scenario().cloned().unwrap_or_else(|| self.running_scenario())
    }

    /// The one that the boids belong to, with the current camera.
    pub fn running_scenario(&self) -> Scenario {
        let mut scenario = self.simulation.scenario().clone();
        scenario.camera = self.frame.camera.clone();
        scenario
    }

    /// Goes on under `scenario` with the same flock.
    pub fn change(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.change_placing(scenario, None)
    }

    /// New boids go to `newcomers_at`, if that is given.
    pub fn change_placing(&mut self, scenario: &Scenario, newcomers_at: Option<Vec3>) -> Result<(), Error> {
        if scenario.dimensions() == self.wanted().dimensions() {
            let camera = self.commands.scenario().map_or(&self.frame.camera, |wanted| &wanted.camera);
            let moves_camera = scenario.camera != *camera;
            self.ask(Command::Change { scenario: scenario.clone(), moves_camera, newcomers_at })?;
        } else {
            self.ask(Command::Restart(scenario.clone()))?;
            self.defaults = scenario.clone();
        }
        self.unscaled = None;
        Ok(())
    }

    /// Sets some keys, and removes those without a value.
    pub fn edit(&mut self, changes: &[(Key, Option<toml::Value>)]) {
        if !changes.is_empty() {
            self.attempt(|session| session.change(&edits::apply(&session.scenario(), changes)?));
        }
    }

    /// Takes a new version of the open file. The view stays, unless that is what was edited.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn reload(&mut self, file: Scenario) -> Result<(), Error> {
        let mut scenario = file.clone();
        if file.camera == self.defaults.camera && file.world.size == self.wanted().world.size {
            scenario.camera = self.frame.camera.clone();
        }
        self.change(&scenario)?;
        self.defaults = file;
        Ok(())
    }

    /// Changes the flock's size at the same density.
    pub fn resize(&mut self, count: u32) -> Result<(), Error> {
        let unscaled = self.unscaled.clone().unwrap_or_else(|| [self.scenario(), self.defaults.clone()]);
        let mut scenario = unscaled[0].scaled_to(count);
        scenario.camera = self.scenario().scaled_to(count).camera;
        self.change(&scenario)?;
        self.defaults = unscaled[1].scaled_to(count);
        (self.unscaled, self.pacer) = (Some(unscaled), Pacer::default());
        Ok(())
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        self.ask(Command::Restart(self.scenario()))
    }

    /// Restarts with a seed that follows from the old one and the moment.
    pub fn reseed(&mut self) -> Result<(), Error> {
        let mut scenario = self.scenario();
        let stirred =
            (scenario.seed.bits() ^ self.simulation.step_count()).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        scenario.seed = Seed::Number((stirred >> 44).cast_signed());
        self.unscaled = None;
        self.ask(Command::Restart(scenario))
    }

    pub fn toggle_pause(&mut self) {
        self.playback = if self.playback == Playback::Running { Playback::Paused } else { Playback::Running };
    }

    /// Pauses, and takes some steps.
    pub fn single_step(&mut self, steps: u64) -> Result<(), Error> {
        self.playback = Playback::Paused;
        self.frame.blend = 1.0;
        self.take_steps(steps)
    }

    /// Takes one step if none would come, since only a step makes a worm pop up or a report on a boid.
    fn show_if_paused(&mut self) -> Result<(), Error> {
        if self.playback == Playback::Running { Ok(()) } else { self.single_step(1) }
    }

    /// Inspects the boid that is drawn at `pixel`, once the GPU has found it.
    pub fn pick(&mut self, pixel: Vec2) -> Result<(), Error> {
        self.ask(Command::Pick(pixel))
    }

    pub fn drop_worm(&mut self, place: Vec3) -> Result<(), Error> {
        self.ask(Command::DropWorm(place))
    }

    /// Whether something that was asked for is waiting for its shaders.
    pub fn is_compiling(&self) -> bool {
        !self.commands.is_empty()
    }

    /// Does all that was asked for and has its shaders. `waker` hears when more has.
    pub fn carry_out_commands(&mut self, mut waker: Option<&mut Context<'_>>) -> Result<(), Error> {
        loop {
            let (simulation, format) = (&self.simulation, self.renderer.format());
            let needs = |command: &Command| {
                let scenario = command.scenario().unwrap_or(simulation.scenario());
                let is_inspecting = match command {
                    Command::Open(_) | Command::Restart(_) => scenario.look.inspect.is_some(),
                    Command::Change { .. } | Command::DropWorm(_) => simulation.inspected().is_some(),
                    Command::Pick(_) => true,
                };
                shaders(scenario, format, is_inspecting)
            };
            let Some(command) = self.commands.next(simulation.gpu(), needs, waker.as_deref_mut())? else {
                return Ok(());
            };
            self.carry_out(command)?;
            // Queued writes to the old buffers must be under way before those go.
            self.gpu().queue().submit([]);
            self.free_replaced_buffers();
        }
    }

    /// A browser frees a dropped buffer only when it collects garbage, and a dragged slider or window edge drops some in
    /// every frame. Call it when all that is recorded has been submitted.
    pub fn free_replaced_buffers(&mut self) {
        let in_use = self.simulation.bindings().and(&self.renderer.bindings());
        std::mem::replace(&mut self.held, in_use).destroy_all_but(&self.held);
    }

    /// Moves on by some real time, and returns how many steps that was.
    pub fn advance(&mut self, elapsed: Duration) -> u64 {
        if let Err(error) = self.carry_out_commands(None) {
            self.complain(error);
        }
        let before = self.simulation.step_count();
        if let Err(error) = self.try_advance(elapsed) {
            self.playback = Playback::Paused;
            self.complain(error);
        }
        self.simulation.step_count() - before
    }

    /// Whether the next frame may differ from this one without any input.
    pub fn is_busy(&self) -> bool {
        self.playback == Playback::Running
            || self.picking.is_some()
            || self.readings.is_waiting()
            || self.warnings.is_waiting()
            || self.is_compiling()
    }

    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> Result<(), Error> {
        Ok(self.renderer.draw(encoder, &self.simulation, &self.frame, target)?)
    }

    /// The flock as it is on screen, without the overlay.
    pub fn screenshot(&mut self) -> Result<Readback<Picture>, Error> {
        self.renderer.capture(&self.simulation, &self.frame)
    }

    pub fn say(&mut self, text: impl Display) {
        self.notice = Some(Notice { text: text.to_string(), is_error: false });
    }

    pub fn complain(&mut self, error: impl Display) {
        self.notice = Some(Notice { text: format!("{error:#}"), is_error: true });
    }

    /// Does something that may fail, and shows why if it does.
    pub fn attempt<E: Display>(&mut self, action: impl FnOnce(&mut Self) -> Result<(), E>) {
        self.notice.take_if(|notice| notice.is_error);
        if let Err(error) = action(self) {
            self.complain(error);
        }
    }

    /// What is wrong with a command is mostly found here and now, even if it has to wait.
    fn ask(&mut self, command: Command) -> Result<(), Error> {
        command.scenario().map_or(Ok(()), |scenario| check_can_run(self.gpu(), scenario))?;
        self.commands.push(command);
        self.carry_out_commands(None)
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Open(opening) => {
                self.start(Simulation::starting(self.gpu(), &opening.scenario, opening.state.as_ref())?);
                self.adopt(opening);
            }
            Command::Restart(scenario) => self.start(Simulation::new(self.gpu(), &scenario)?),
            Command::Change { scenario, moves_camera, newcomers_at } => {
                self.simulation
                    .set_scenario_placing(&scenario, |boid| boid.position = newcomers_at.unwrap_or(boid.position))?;
                self.warnings.look_again();
                if moves_camera {
                    self.frame.camera = scenario.camera;
                }
            }
            Command::DropWorm(place) => {
                self.simulation.drop_worm(place);
                self.show_if_paused()?;
            }
            Command::Pick(pixel) => self.picking = Some(self.renderer.pick(&self.simulation, &self.frame, pixel)?),
        }
        Ok(())
    }

    fn start(&mut self, simulation: Simulation) {
        (self.frame.camera, self.frame.blend) = (simulation.scenario().camera.clone(), 1.0);
        self.simulation = simulation;
        (self.readings, self.warnings, self.pacer, self.picking, self.follows) = Default::default();
        self.renderer.clear_trails();
    }

    /// Takes on the name and the defaults of what has just started.
    fn adopt(&mut self, opening: Opening) {
        let usual = if opening.scenario.wait_for_start { Playback::Waiting } else { Playback::Running };
        (self.name, self.playback) = (opening.name, opening.playback.unwrap_or(usual));
        (self.defaults, self.warnings) = (self.simulation.scenario().clone(), Warnings::new(opening.warnings));
    }

    /// `full` is the scenario before it was shrunk, if it was.
    fn note_opening(&mut self, full: Option<Scenario>) {
        (self.openings, self.notice) = (self.openings + 1, None);
        self.unscaled = full.map(|full| [full.clone(), full]);
        if self.unscaled.is_some() {
            let reason = if self.gpu().is_software() {
                "This is a software adapter, not a GPU"
            } else {
                "This device may be slow"
            };
            let count = grouped(self.wanted().flock_size().into());
            self.say(format!("{reason}, so the flock starts with {count} boids. Flock size gives more."));
        }
    }

    fn try_advance(&mut self, elapsed: Duration) -> Result<(), Error> {
        if let Some(id) = self.picking.as_mut().map(Readback::poll).transpose()?.flatten() {
            self.picking = None;
            self.simulation.inspect(id);
            id.map_or(Ok(()), |_| self.show_if_paused())?;
        }
        if self.playback == Playback::Running {
            let pace = self.simulation.scenario().steps_per_second * self.speed;
            let steps = self.clock.advance(elapsed, pace, self.pacer.allowance());
            self.frame.blend = self.clock.blend();
            self.take_steps(steps)?;
            self.move_camera(elapsed);
        }
        self.warnings.update(&self.simulation)?;
        self.readings.update(&self.simulation)
    }

    fn take_steps(&mut self, steps: u64) -> Result<(), Error> {
        if steps == 0 {
            return Ok(());
        }
        let (started, report) = (Instant::now(), self.pacer.before_steps());
        self.gpu().queue().on_submitted_work_done(move || report(Instant::now()));
        for _ in 0..steps {
            self.simulation.step()?;
            self.renderer.trace(&self.simulation, &self.frame)?;
        }
        let report = self.pacer.after_steps(steps, started.elapsed());
        self.gpu().queue().on_submitted_work_done(move || report(Instant::now()));
        Ok(())
    }
}

/// For as long as the user cares to watch.
fn check_can_run(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    check_fits(gpu, scenario).and_then(|()| check_worms_fit(gpu, scenario, u64::MAX))
}

/// All that stepping, measuring and drawing a scenario take.
fn shaders(scenario: &Scenario, format: wgpu::TextureFormat, is_inspecting: bool) -> Vec<Shader> {
    Simulation::shaders(scenario)
        .chain(Shaders { scenario, format, is_transparent: false, is_inspecting }.all())
        .collect()
}
