//! The flock that is open, and all that a user can do to it. A failure becomes a notice and changes nothing.

use std::{fmt::Display, time::Duration};

use glam::Vec2;
use web_time::Instant;

use super::{
    Opening,
    clock::{Clock, Pacer},
    edits,
    numbers::grouped,
    readings::Readings,
};
use crate::{
    Error, Gpu, Readback, Scenario, Simulation, State,
    render::{Frame, Picture, Renderer},
    scenario::{Key, Seed},
    state::Boid,
};

/// A flock that a software driver steps and draws fluidly.
const SOFTWARE_FLOCK: u32 = 5000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Playback {
    /// For the Start button.
    Waiting,
    Running,
    Paused,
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
}

impl Session {
    /// `fluid_flock` is the most that a preset should open with. A software adapter lowers it.
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        opening: Opening,
        fluid_flock: Option<u32>,
    ) -> Result<Self, Error> {
        let empty = opening.scenario.scaled_to(0);
        let mut session = Self {
            name: String::new(),
            simulation: Simulation::new(gpu, &empty)?,
            frame: Frame::new(&empty, 1, 1),
            defaults: empty,
            playback: Playback::Running,
            speed: 1.0,
            follows: false,
            readings: Readings::default(),
            notice: None,
            fluid_flock: if gpu.is_software() { Some(SOFTWARE_FLOCK) } else { fluid_flock },
            openings: 0,
            clock: Clock::default(),
            renderer: Renderer::new(gpu, format),
            pacer: Pacer::default(),
            unscaled: None,
            picking: None,
        };
        session.open(opening)?;
        Ok(session)
    }

    pub fn open(&mut self, opening: Opening) -> Result<(), Error> {
        let Opening { name, scenario: full, state, may_shrink } = opening;
        let fewer = self.fluid_flock.filter(|&fluid| may_shrink && fluid < full.flock_size());
        let scenario = fewer.map_or_else(|| full.clone(), |count| full.scaled_to(count));
        self.start(&scenario, state.as_ref())?;
        self.defaults = self.simulation.scenario().clone();
        self.unscaled = fewer.map(|_| [full.clone(), full]);
        (self.name, self.frame.camera, self.notice) = (name, scenario.camera, None);
        self.playback = if scenario.wait_for_start { Playback::Waiting } else { Playback::Running };
        self.openings += 1;
        if let Some(count) = fewer {
            let reason = if self.gpu().is_software() {
                "This is a software adapter, not a GPU"
            } else {
                "This device may be slow"
            };
            self.say(format!(
                "{reason}, so the flock starts with {} boids. Flock size gives more.",
                grouped(count.into())
            ));
        }
        Ok(())
    }

    pub fn gpu(&self) -> &Gpu {
        self.simulation.gpu()
    }

    /// The running scenario with the current camera.
    pub fn scenario(&self) -> Scenario {
        let mut scenario = self.simulation.scenario().clone();
        scenario.camera = self.frame.camera.clone();
        scenario
    }

    /// Goes on under `scenario` with the same flock.
    pub fn change(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.change_placing(scenario, |_| {})
    }

    /// `place` may move each new boid.
    pub fn change_placing(&mut self, scenario: &Scenario, place: impl Fn(&mut Boid)) -> Result<(), Error> {
        if scenario.dimensions() == self.simulation.scenario().dimensions() {
            self.replace_buffers(|simulation| simulation.set_scenario_placing(scenario, place))?;
        } else {
            self.start(scenario, None)?;
            self.defaults = scenario.clone();
        }
        (self.frame.camera, self.unscaled) = (scenario.camera.clone(), None);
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
        if file.camera == self.defaults.camera && file.world.size == self.simulation.scenario().world.size {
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
        self.start(&self.scenario(), None)
    }

    /// Restarts with a seed that follows from the old one and the moment.
    pub fn reseed(&mut self) -> Result<(), Error> {
        let mut scenario = self.scenario();
        let stirred =
            (scenario.seed.bits() ^ self.simulation.step_count()).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        scenario.seed = Seed::Number((stirred >> 44).cast_signed());
        self.unscaled = None;
        self.start(&scenario, None)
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
    pub fn show_if_paused(&mut self) -> Result<(), Error> {
        if self.playback == Playback::Running { Ok(()) } else { self.single_step(1) }
    }

    /// Inspects the boid that is drawn at `pixel`, once the GPU has found it.
    pub fn pick(&mut self, pixel: Vec2) -> Result<(), Error> {
        self.picking = Some(self.renderer.pick(&self.simulation, &self.frame, pixel)?);
        Ok(())
    }

    /// Moves on by some real time, and returns how many steps that was.
    pub fn advance(&mut self, elapsed: Duration) -> u64 {
        let before = self.simulation.step_count();
        if let Err(error) = self.try_advance(elapsed) {
            self.playback = Playback::Paused;
            self.complain(error);
        }
        self.simulation.step_count() - before
    }

    /// Whether the next frame may differ from this one without any input.
    pub fn is_busy(&self) -> bool {
        self.playback == Playback::Running || self.picking.is_some() || self.readings.is_waiting()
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

    fn start(&mut self, scenario: &Scenario, state: Option<&State>) -> Result<(), Error> {
        let fresh = Simulation::starting(self.gpu(), scenario, state)?;
        self.replace_buffers(|simulation| {
            *simulation = fresh;
            Ok(())
        })?;
        (self.readings, self.pacer, self.picking, self.follows) = Default::default();
        self.renderer.clear_trails();
        self.frame.blend = 1.0;
        Ok(())
    }

    /// A browser frees a dropped buffer only when it collects garbage, and a dragged slider drops a flock a frame.
    fn replace_buffers(&mut self, change: impl FnOnce(&mut Simulation) -> Result<(), Error>) -> Result<(), Error> {
        let old = self.simulation.bindings().clone();
        change(&mut self.simulation)?;
        // Queued writes to the old buffers must be under way before those go.
        self.gpu().queue().submit([]);
        old.destroy_all_but(self.simulation.bindings());
        Ok(())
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
        self.readings.update(&self.simulation)
    }

    fn take_steps(&mut self, steps: u64) -> Result<(), Error> {
        if steps == 0 {
            return Ok(());
        }
        let started = Instant::now();
        for _ in 0..steps {
            self.simulation.step()?;
            self.renderer.trace(&self.simulation, &self.frame)?;
        }
        let report = self.pacer.submitted(steps, started);
        self.gpu().queue().on_submitted_work_done(move || report(Instant::now()));
        Ok(())
    }
}
