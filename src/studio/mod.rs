//! A document, the player that runs it and a camera, changed through commands. A command that fails changes nothing.
//!
//! It has no window and no widgets. The viewer and a page's script both drive one.

mod camera;
mod changes;
mod command;
pub(crate) mod compiler;
pub(crate) mod document;
mod doing;
pub(crate) mod experiment;
mod history;
mod jobs;
pub(crate) mod player;
mod pushing;

pub(crate) use self::{
    camera::{CameraMove, Viewport},
    command::{Command, Notice, SPEEDS},
    document::Opening,
    history::{Direction, Grip},
    player::Display,
};

use std::{borrow::Cow, collections::BTreeMap, time::Duration};

use crate::{
    Error, Gpu, GpuError, Readback, Scenario, Simulation, State,
    gpu::{Edits, Shader},
    render::{Budget, Picture, Projection, Shaders},
    scenario::{Camera, Seed},
    simulation::{check_fits, check_worms_fit},
};
use camera::LiveCamera;
use compiler::compile;
use document::{Document, Edit};
use experiment::Experiment;
use history::History;
use jobs::{Job, Jobs};
use player::{LiveWarnings, Playback, Player, quantities};

/// A flock that a software driver steps and draws fluidly.
const SOFTWARE_FLOCK: u32 = 5000;

#[derive(Debug)]
pub(crate) struct Studio {
    /// The one that the player runs. Jobs that wait may hold later ones.
    document: Document,
    player: Player,
    camera: LiveCamera,
    jobs: Jobs,
    /// The latest, until another scenario is opened.
    experiment: Option<Experiment>,
    notice: Option<Notice>,
    /// Larger presets open at this size.
    fluid_flock: Option<u32>,
    /// What was last opened, while nothing has changed it. The warm-up may show that it has to open again, smaller.
    untouched: Option<Opening>,
    history: History,
    /// Those that were left for another with their changes unsaved, by their openings.
    left_unsaved: BTreeMap<u32, Document>,
    /// Grows with each change to the document.
    revision: u64,
    /// The number of the latest opening.
    openings: u32,
    /// A boid has been picked, and the camera has yet to see whether it is large enough.
    owes_close_up: bool,
}

impl Studio {
    /// With no display the flock is never drawn, and is as exact as a run's.
    pub async fn new(gpu: &Gpu, display: Option<Display>, opening: Opening) -> Result<Self, Error> {
        let fluid_flock =
            display.and_then(|own| if gpu.is_software() { Some(SOFTWARE_FLOCK) } else { own.fluid_flock });
        let (untouched, mut opening) = (opening.may_shrink.then(|| opening.clone()), opening.counted());
        let full = opening.shrink_to(fluid_flock);
        let scenario = &opening.scenario;
        check_can_run(gpu, scenario)?;
        gpu.measure_speed().await?;
        let needed = gpu.uncompiled(shaders(gpu, scenario, display, scenario.look.inspect.is_some()));
        compile(gpu, needed).await.map_err(GpuError::device)??;
        let mut studio = Self {
            player: Player::new(start(gpu, scenario, opening.state.as_ref(), display)?, display),
            camera: LiveCamera::new(scenario),
            jobs: Jobs::default(),
            experiment: None,
            notice: full.is_some().then(|| changes::shrinking_notice(gpu, scenario)),
            document: Document::new(&opening, full, 1),
            fluid_flock,
            untouched,
            history: History::default(),
            left_unsaved: BTreeMap::new(),
            revision: 0,
            openings: 1,
            owes_close_up: false,
        };
        studio.camera.frame.transparent = display.is_some_and(|own| own.is_transparent);
        studio.adopt(opening);
        Ok(studio)
    }

    /// The document with all edits so far, including those that are still waiting for their shaders.
    pub fn document(&self) -> &Document {
        self.jobs.document().unwrap_or(&self.document)
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn camera(&self) -> &LiveCamera {
        &self.camera
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn experiment(&self) -> Option<&Experiment> {
        self.experiment.as_ref()
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn simulation(&self) -> &Simulation {
        self.player.simulation()
    }

    /// For what changes boids or fields, and not the scenario.
    #[cfg(page_engine)]
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        self.untouched = None;
        self.player.simulation_mut()
    }

    pub fn gpu(&self) -> &Gpu {
        self.simulation().gpu()
    }

    pub fn projection(&self) -> Projection {
        self.camera.projection(self.simulation().scenario())
    }

    /// The document's scenario, with the present view.
    pub fn scenario(&self) -> Scenario {
        Scenario { camera: self.view().clone(), ..self.document().scenario.clone() }
    }

    /// The document's scenario, with each keyed setting as it is at the present step.
    pub fn present(&self) -> Cow<'_, Scenario> {
        self.document().scenario.at(self.step() as f64)
    }

    /// The camera as the timeline or the user has it now.
    pub fn present_camera(&self) -> Camera {
        if self.is_compiling() { self.view().clone() } else { self.camera.present(self.simulation().scenario()) }
    }

    /// The present one, or that which the player is on its way to.
    pub fn step(&self) -> u64 {
        self.player.destination().unwrap_or(self.simulation().step_count())
    }

    /// The one that the boids belong to, with the present view.
    pub fn running_scenario(&self) -> Scenario {
        let (camera, shelf) = (self.camera.view.clone(), self.document.scenario.shelf.clone());
        Scenario { camera, shelf, ..self.simulation().scenario().clone() }
    }

    /// Whether something that was asked for is waiting for its shaders, or for the state.
    pub fn is_compiling(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Whether the next frame may differ from this one without any input.
    pub fn is_busy(&self) -> bool {
        self.player.is_busy() || self.is_compiling() || self.experiment().and_then(Experiment::progress).is_some()
    }

    /// A failure becomes a notice, which stays until the user tries something else.
    pub fn perform(&mut self, command: Command) {
        use Command::{Edit, EditWithin, Go, Reseed, Restart, Step};
        let is_a_try = matches!(command, Edit(_) | EditWithin(..) | Go(_) | Restart | Reseed | Step(_));
        self.notice.take_if(|notice| notice.is_error && is_a_try);
        if let Err(error) = self.try_perform(command) {
            self.perform(Command::report_failure(&error));
        }
    }

    pub fn try_perform(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Open(opening) => self.open(*opening)?,
            Command::Edit(edit) => self.edit(edit, None)?,
            Command::EditWithin(grip, edit) => self.edit(edit, Some(grip))?,
            Command::Retract(grip) => {
                let earlier = self.history.retract(grip);
                earlier.map_or(Ok(()), |(document, effect)| self.return_to(document, effect))?;
            }
            Command::Go(direction) => self.go(direction)?,
            Command::Resume(opening) => self.resume(opening)?,
            Command::Experiment(design) => self.experiment = Some(Experiment::new(*design, self.present_document())?),
            Command::StopExperiment => self.experiment.iter_mut().for_each(Experiment::stop),
            Command::OpenRun(run) => self.open_run(run)?,
            Command::Shelve(species, text) => self.shelve(species, text),
            Command::Saved(name) => {
                let document = self.jobs.document_mut().unwrap_or(&mut self.document);
                (document.name, document.is_unsaved, self.revision) = (name, false, self.revision + 1);
            }
            Command::Restart => self.ask(Job::Restart(self.present_document()))?,
            Command::Reseed => {
                let stirred = (self.document().scenario.seed.bits() ^ self.simulation().step_count()).wrapping_add(1);
                let seed = Seed::Number((stirred.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44).cast_signed());
                self.edit(Edit::Seed(seed), None)?;
            }
            Command::Play(playback) => self.player.play(playback),
            Command::PauseOrPlay if self.player.playback() == Playback::Running => self.player.play(Playback::Paused),
            Command::PauseOrPlay => self.player.play(Playback::Running),
            Command::Step(steps) => self.player.step(steps, &self.camera.frame)?,
            Command::Seek(step) => self.player.seek(step),
            Command::Speed(speed) => self.player.set_speed(speed),
            Command::ScaleSpeed(factor) => {
                self.player.set_speed((self.player.speed() * factor).clamp(SPEEDS[0], SPEEDS[1]))
            }
            Command::Push(push) => self.player.push = push,
            Command::DropWorm(place) => self.ask(Job::DropWorm(place))?,
            Command::Paint(stroke) => self.ask(Job::Paint(stroke))?,
            Command::Pick(pixel) => self.ask(Job::Pick(pixel))?,
            Command::Aim(pixel) => self.ask(Job::Aim(pixel))?,
            Command::StopInspecting => self.player.stop_inspecting(),
            Command::Camera(movement) => self.camera.apply(movement, self.player.simulation().scenario()),
            Command::Notify(notice) => self.notice = Some(notice),
            Command::Dismiss(notice) => drop(self.notice.take_if(|shown| *shown == notice)),
            Command::DismissWarnings => self.player.warnings.dismiss(),
        }
        Ok(())
    }

    /// Moves on by some real time, and returns how many steps that was.
    pub fn advance(&mut self, elapsed: Duration) -> u64 {
        let jobs = self.do_jobs(None);
        let before = self.simulation().step_count();
        let advanced = self.player.advance(elapsed, &self.camera.frame);
        let (gpu, origin) = (self.gpu().clone(), self.document().origin);
        self.experiment.take_if(|experiment| experiment.base.origin != origin);
        let experimented = self.experiment.iter_mut().try_for_each(|experiment| experiment.advance(&gpu));
        if let Err(error) = advanced.and(jobs).and(experimented).and_then(|()| self.shrink_if_slow()) {
            self.perform(Command::report_failure(&error));
        }
        if let Some(boid) = self.player.inspection().filter(|_| self.owes_close_up && !self.player.is_picking()) {
            self.camera.close_in_on(boid, self.player.simulation().scenario());
            self.owes_close_up = false;
        }
        self.camera.advance(elapsed, &self.player);
        self.simulation().step_count().saturating_sub(before)
    }

    pub fn draw(&mut self, target: &wgpu::TextureView) -> Result<(), Error> {
        self.player.draw(&self.camera.frame, target)
    }

    /// Goes on with these texts in place of the built-in shaders. If one doesn't compile, nothing changes.
    pub fn reload_shaders(&mut self, edits: Edits) -> Result<(), Error> {
        self.gpu().reload_shaders(edits)?;
        self.player.rebind()
    }

    /// Call it once the frame is submitted.
    pub fn end_frame(&mut self) {
        self.player.free_replaced_buffers();
    }

    /// What the plots show, as CSV.
    pub fn write_plots(&self, output: impl std::io::Write) -> std::io::Result<()> {
        quantities::write_csv(self.simulation().scenario(), self.player.readings(), output)
    }

    /// For when a script has set the scene, which its viewer should not undo.
    #[cfg(target_arch = "wasm32")]
    pub fn forget_history(&mut self) {
        (self.history, self.left_unsaved) = Default::default();
    }

    /// Frees its buffers, which a browser would keep until it collects garbage. Nothing may use it afterwards.
    #[cfg(page_engine)]
    pub fn close(&mut self) {
        self.player.free_all_buffers();
    }

    /// The flock as it is on screen, without the overlay.
    pub fn screenshot(&mut self) -> Result<Readback<Picture>, Error> {
        self.player.screenshot(&self.camera.frame)
    }

    /// The camera's, unless a job that waits will move it.
    fn view(&self) -> &Camera {
        self.jobs.document().map_or(&self.camera.view, |document| &document.scenario.camera)
    }

    fn present_document(&self) -> Document {
        self.document().with_view(self.view())
    }

    /// Takes on the playback and the warnings of what has just started.
    fn adopt(&mut self, opening: Opening) {
        let usual = if opening.scenario.wait_for_start { Playback::Waiting } else { Playback::Running };
        self.player.play(opening.playback.unwrap_or(usual));
        if opening.warms_up && opening.state.is_none() {
            self.player.warm_up();
        }
        self.player.set_origin(opening.state);
        self.player.warnings = LiveWarnings::new(opening.warnings);
    }
}

/// Checks that the scenario fits the adapter for an unlimited number of steps.
fn check_can_run(gpu: &Gpu, scenario: &Scenario) -> Result<(), Error> {
    check_fits(gpu, scenario).and_then(|()| check_worms_fit(gpu, scenario, u64::MAX))
}

fn start(gpu: &Gpu, scenario: &Scenario, state: Option<&State>, display: Option<Display>) -> Result<Simulation, Error> {
    if display.is_some() { Simulation::live(gpu, scenario, state) } else { Simulation::starting(gpu, scenario, state) }
}

/// All that stepping, measuring and drawing a scenario take.
fn shaders(gpu: &Gpu, scenario: &Scenario, display: Option<Display>, is_inspecting: bool) -> Vec<Shader> {
    let drawing = |Display { format, is_transparent, .. }| {
        Shaders { is_transparent, is_inspecting, ..Shaders::new(scenario, format, Budget::live_samples(gpu)) }.all()
    };
    Simulation::shaders(scenario, gpu.kernels, display.is_some()).chain(display.into_iter().flat_map(drawing)).collect()
}
