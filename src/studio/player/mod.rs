//! Runs a simulation in real time, draws it, and keeps what comes back from the GPU.

pub(crate) mod adjustments;
mod aim;
mod asked_state;
mod bookmarks;
mod clock;
pub(super) mod pacer;
pub(crate) mod quantities;
pub(super) mod readings;
mod stopwatch;
mod warm_up;
mod warnings;

pub(crate) use self::{clock::Playback, warnings::LiveWarnings};

use std::time::Duration;

use glam::{Vec2, Vec3};
use web_time::Instant;

use crate::{
    Error, GpuError, Inspection, Push, Readback, Scenario, Simulation, State,
    gpu::{Bindings, Target},
    render::{Frame, Picture, Renderer},
    scenario::{Camera, Key},
    simulation::Stroke,
    state::Boid,
};
use aim::Aim;
use asked_state::AskedState;
use bookmarks::Bookmarks;
use clock::StepClock;
use pacer::Pacer;
use readings::Readings;
use warm_up::WarmUp;

/// What a flock is shown on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Display {
    pub format: wgpu::TextureFormat,
    pub is_transparent: bool,
    /// It shows readings and warnings, which are otherwise not asked for.
    pub has_overlay: bool,
    /// The most that a preset should open with. A software adapter lowers it.
    pub fluid_flock: Option<u32>,
}

impl Display {
    pub fn of_viewer(format: wgpu::TextureFormat, fluid_flock: Option<u32>) -> Self {
        Self { format, is_transparent: false, has_overlay: true, fluid_flock }
    }
}

#[derive(Debug)]
pub(crate) struct Player {
    simulation: Simulation,
    pub display: Option<Display>,
    playback: Playback,
    /// A multiple of the scenario's pace.
    speed: f64,
    /// How far the picture is into the last step.
    blend: f32,
    pub push: Option<Push>,
    /// The step that it is on its way to, as fast as it can.
    destination: Option<u64>,
    warm_up: Option<WarmUp>,
    bookmarks: Bookmarks,
    clock: StepClock,
    pacer: Pacer,
    readings: Readings,
    pub warnings: LiveWarnings,
    picking: Option<Readback<Option<u32>>>,
    pub aim: Aim,
    /// A change waits for the state, which is then in `handover`.
    is_holding_still: bool,
    handover: Option<AskedState>,
    /// Some steps may yet have to be taken again, with more room for births.
    is_unsure: bool,
    renderer: Renderer,
    /// The buffers that were in use when the replaced ones were last freed.
    held: Bindings,
}

impl Player {
    pub fn new(simulation: Simulation, display: Option<Display>) -> Self {
        Self {
            renderer: Renderer::new(simulation.gpu(), display.map_or(Target::LIGHT, |own| own.format)),
            simulation,
            display,
            playback: Playback::Running,
            speed: 1.0,
            blend: 1.0,
            push: None,
            destination: None,
            warm_up: None,
            bookmarks: Bookmarks::new(None),
            clock: StepClock::default(),
            pacer: Pacer::default(),
            readings: Readings::default(),
            warnings: LiveWarnings::default(),
            picking: None,
            aim: Aim::default(),
            is_holding_still: false,
            handover: None,
            is_unsure: false,
            held: Bindings::default(),
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn playback(&self) -> Playback {
        self.playback
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    #[cfg(page_engine)]
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        self.handover = None;
        &mut self.simulation
    }

    #[cfg(page_engine)]
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// Whether the next frame may differ from this one without any input.
    pub fn is_busy(&self) -> bool {
        self.playback == Playback::Running
            || self.destination.is_some()
            || self.is_unsure
            || self.picking.is_some()
            || self.aim.is_waiting()
            || self.readings.is_waiting()
            || self.warnings.is_waiting()
    }

    pub fn destination(&self) -> Option<u64> {
        self.destination
    }

    /// The latest report on the inspected boid.
    pub fn inspection(&self) -> Option<&Inspection> {
        self.readings.status.inspection.as_ref().filter(|boid| self.simulation.inspected() == Some(boid.id))
    }

    pub fn is_picking(&self) -> bool {
        self.picking.is_some()
    }

    /// From 0 to 1, while the flock is not to be shown yet.
    pub fn warm_up_progress(&self) -> Option<f32> {
        self.warm_up.map(|warm_up| warm_up.progress(self.simulation.step_count()))
    }

    pub fn wants_a_trial_picture(&self) -> bool {
        self.warm_up.is_some_and(|warm_up| warm_up.is_on_trial()) && self.pacer.pictures.cost().is_none()
    }

    /// The size of flock that the device holds at full pace, if the warm-up has shown that to be less.
    pub fn fitting_size(&self) -> Option<u32> {
        self.warm_up?.fitting_size(self.simulation.scenario(), self.pacer.steps.cost()?, self.pacer.pictures.cost())
    }

    /// As if the GPU had reported a step that took this long.
    #[cfg(test)]
    pub fn note_step(&self, time: Duration) {
        let began = Instant::now();
        self.pacer.steps.before()(began);
        self.pacer.steps.after(1)(began + time);
    }

    /// The step that the picture shows, which may lie between two.
    pub fn moment(&self) -> f64 {
        (self.simulation.step_count() as f64 - f64::from(1.0 - self.blend)).max(0.0)
    }

    /// Where the inspected boid will be drawn in this many seconds, if it flies straight on.
    pub fn inspected_position_in(&self, seconds: f32) -> Option<Vec3> {
        let boid = self.inspection()?;
        Some(boid.position + boid.velocity * self.time_from(self.readings.status.step, seconds))
    }

    /// Likewise for the centre of the species of this name.
    pub fn centre_in(&self, species: &str, seconds: f32) -> Option<Vec3> {
        let sample = self.readings.history.back()?;
        let metrics = sample.metrics.get(species).filter(|metrics| metrics.count > 0)?;
        Some(metrics.centre_after(self.time_from(sample.step, seconds)))
    }

    /// Likewise for the boid that the camera rides with, and its velocity.
    pub fn ridden_in(&self, seconds: f32) -> Option<[Vec3; 2]> {
        let (step, [position, velocity]) = self.readings.ridden?;
        Some([position + velocity * self.time_from(step, seconds), velocity])
    }

    /// The simulated time from an earlier step to the picture in this many seconds.
    fn time_from(&self, step: u64, seconds: f32) -> f32 {
        let scenario = self.simulation.scenario();
        let steps_since = (self.simulation.step_count() - step) as f32 + self.blend - 1.0;
        let lead = seconds * (scenario.steps_per_second * self.speed) as f32 * f32::from(!self.clock.is_behind);
        self.simulation.present_dt() as f32 * (steps_since + lead)
    }

    /// Begins another run. Nothing that is on its way from the last one reaches it.
    pub fn start(&mut self, simulation: Simulation) {
        (self.simulation, self.blend) = (simulation, 1.0);
        (self.readings, self.warnings, self.pacer, self.picking, self.aim, self.push) = Default::default();
        (self.destination, self.warm_up, self.handover, self.bookmarks) = (None, None, None, Bookmarks::new(None));
        self.renderer.clear_trails();
    }

    /// Says that the run which has just begun did so from this state, and not from its seed.
    pub fn set_origin(&mut self, origin: Option<State>) {
        self.bookmarks = Bookmarks::new(origin);
    }

    /// Takes the scenario's first steps over the next frames, as fast as it can. A pause ends that.
    pub fn warm_up(&mut self) {
        let last_step = self.simulation.scenario().warm_up.into();
        let is_due = self.playback == Playback::Running && self.simulation.step_count() < last_step;
        self.warm_up = is_due.then_some(WarmUp { last_step, elapsed: Duration::ZERO });
    }

    /// Pauses, and goes to a step of the run that a film would show, over the next frames.
    pub fn seek(&mut self, step: u64) {
        self.play(Playback::Paused);
        (self.blend, self.bookmarks.are_wanted) = (1.0, true);
        self.destination = Some(step.max(self.bookmarks.first_step()));
    }

    /// Whether a change to this scenario can be made without waiting. Until then the flock holds still.
    pub fn prepare_for(&mut self, scenario: Option<&Scenario>) -> Result<bool, Error> {
        self.is_holding_still = scenario.is_some_and(|scenario| self.simulation.needs_state_for(scenario));
        if !self.is_holding_still {
            self.handover = None;
            return Ok(true);
        }
        if !self.catch_up()? {
            return Ok(false);
        }
        Ok(self.handover.get_or_insert_with(|| AskedState::Asked(self.simulation.read_state())).state()?.is_some())
    }

    /// Whether the flock is known to have taken all the steps that were asked of it.
    pub fn catch_up(&mut self) -> Result<bool, Error> {
        #[cfg(target_arch = "wasm32")]
        {
            self.is_unsure = false;
            self.is_unsure = !self.simulation.catch_up()?;
        }
        Ok(!self.is_unsure)
    }

    /// Goes on with the same flock. New boids go to `newcomers_at`, if that is given.
    pub fn change(&mut self, scenario: &Scenario, newcomers_at: Option<Vec3>) -> Result<(), Error> {
        let old = self.simulation.scenario().clone();
        old.renamed_in(scenario).for_each(|(old, new)| self.simulation.rename_species(old, new));
        let has_same_boids = scenario.has_population_of(self.simulation.scenario());
        let present = self.handover.take().and_then(AskedState::into_state);
        let place = |boid: &mut Boid| boid.position = newcomers_at.unwrap_or(boid.position);
        self.simulation.set_scenario_placing(scenario, present, place)?;
        self.readings.adjustments.note(&old, scenario, self.simulation.step_count());
        self.bookmarks.follow_edit(&old, scenario, self.simulation.step_count());
        if has_same_boids {
            self.warnings.judge_again(&self.simulation);
        } else {
            self.warnings.look_again();
            self.pacer.steps = Default::default();
        }
        Ok(())
    }

    /// For when the device has new pipelines. The renderer finds its own.
    pub fn rebind(&mut self) -> Result<(), Error> {
        Ok(self.simulation.rebind()?)
    }

    pub fn play(&mut self, playback: Playback) {
        (self.playback, self.destination) = (playback, None);
        self.warm_up.take_if(|_| playback != Playback::Running);
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
    }

    /// Pauses, and takes some steps.
    pub fn step(&mut self, steps: u64, frame: &Frame) -> Result<(), Error> {
        self.play(Playback::Paused);
        self.blend = 1.0;
        self.take_steps(steps, frame)
    }

    pub fn drop_worm(&mut self, place: Vec3, frame: &Frame) -> Result<(), Error> {
        self.simulation.drop_worm(place);
        self.bookmarks.is_on_course = false;
        self.show_if_paused(frame)
    }

    pub fn paint(&mut self, stroke: &Stroke) -> Result<(), Error> {
        self.bookmarks.is_on_course = false;
        self.simulation.paint(stroke)
    }

    /// Inspects the boid that is drawn at `pixel`, once the GPU has found it.
    pub fn pick(&mut self, pixel: Vec2, frame: &Frame) -> Result<(), Error> {
        self.picking = Some(self.renderer.pick(&self.simulation, &self.blended(frame), pixel)?);
        Ok(())
    }

    pub fn aim_at(&mut self, pixel: Vec2, frame: &Frame) -> Result<(), Error> {
        let id = self.renderer.pick(&self.simulation, &self.blended(frame), pixel)?;
        self.aim.ask(pixel, id);
        Ok(())
    }

    pub fn stop_inspecting(&mut self) {
        self.simulation.inspect(None);
    }

    /// Moves on by some real time. A failure pauses it.
    pub fn advance(&mut self, elapsed: Duration, frame: &Frame) -> Result<(), Error> {
        self.try_advance(elapsed, frame).inspect_err(|_| self.play(Playback::Paused))
    }

    /// Submits the picture.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<(), Error> {
        let (gpu, frame) = (self.simulation.gpu(), self.blended(frame));
        let mut encoder = gpu.encoder("Player::draw");
        self.renderer.draw(&mut encoder, &self.simulation, &frame, target)?;
        let commands = encoder.finish();
        self.pacer.pictures.time(gpu, 1, || gpu.queue().submit([commands]));
        self.pacer.adjust_detail();
        Ok(())
    }

    pub fn screenshot(&mut self, frame: &Frame) -> Result<Readback<Picture>, Error> {
        self.renderer.capture(&self.simulation, &self.blended(frame))
    }

    /// Destroys the buffers that are no longer in use. A browser frees them only at garbage collection, and dragging a
    /// slider or the window's edge replaces some in every frame. Call it once all recorded work is submitted.
    pub fn free_replaced_buffers(&mut self) {
        let in_use = self.simulation.bindings().and(&self.renderer.buffers());
        std::mem::replace(&mut self.held, in_use).destroy_all_but(&self.held);
    }

    #[cfg(page_engine)]
    pub fn free_all_buffers(&mut self) {
        self.free_replaced_buffers();
        std::mem::take(&mut self.held).destroy_all_but(&self.held);
    }

    fn blended(&self, frame: &Frame) -> Frame {
        Frame { blend: self.blend, detail: self.pacer.detail(), ..frame.clone() }
    }

    /// Takes one step if none would come, since only a step makes a worm pop up or a report on a boid.
    fn show_if_paused(&mut self, frame: &Frame) -> Result<(), Error> {
        if self.playback == Playback::Running { Ok(()) } else { self.step(1, frame) }
    }

    fn try_advance(&mut self, elapsed: Duration, frame: &Frame) -> Result<(), Error> {
        if let Some(id) = arrived(&mut self.picking)? {
            self.simulation.inspect(id);
            id.map_or(Ok(()), |_| self.show_if_paused(frame))?;
        }
        self.aim.update(&self.simulation)?;
        self.catch_up()?;
        if self.is_holding_still {
            return Ok(());
        }
        if let Some(warm_up) = &mut self.warm_up {
            warm_up.elapsed += elapsed;
            let left = warm_up.last_step - self.simulation.step_count();
            self.take_steps(left.min(self.pacer.allowance()), frame)?;
            self.warm_up.take_if(|warm_up| warm_up.progress(self.simulation.step_count()) >= 1.0);
        } else if self.playback == Playback::Running {
            let pace = self.simulation.scenario().steps_per_second * self.speed;
            let steps = self.clock.advance(elapsed, pace, self.pacer.allowance());
            self.blend = self.clock.blend();
            self.take_steps(steps, frame)?;
        }
        self.destination.map(|destination| self.travel(destination, frame)).transpose()?;
        let (Some(display), scenario) = (self.display, self.simulation.scenario()) else { return Ok(()) };
        if display.has_overlay {
            self.warnings.update(&self.simulation)?;
        }
        let Camera { track, ride, .. } = &scenario.camera;
        if display.has_overlay || track.is_some() || ride.is_some() || scenario.is_keyed(&Key::of("camera")) {
            return self.readings.update(&self.simulation, &mut self.renderer.flock_marks);
        }
        self.readings = Readings::default();
        Ok(())
    }

    fn travel(&mut self, destination: u64, frame: &Frame) -> Result<(), Error> {
        let on_the_way = self.bookmarks.latest(destination)..=destination;
        if !(self.bookmarks.is_on_course && on_the_way.contains(&self.simulation.step_count())) {
            let Some(restored) = self.bookmarks.restore(&self.simulation, destination)? else { return Ok(()) };
            (self.simulation, self.readings, self.picking) = (restored, Readings::default(), None);
            self.warnings.look_again();
            self.renderer.clear_trails();
        }
        self.take_steps((destination - self.simulation.step_count()).min(self.pacer.allowance()), frame)?;
        self.destination.take_if(|_| self.simulation.step_count() == destination);
        Ok(())
    }

    fn take_steps(&mut self, steps: u64, frame: &Frame) -> Result<(), Error> {
        if steps == 0 {
            return Ok(());
        }
        self.handover = None;
        let push = self.push.filter(|_| self.destination.is_none() && self.warm_up.is_none());
        self.simulation.set_push(push);
        self.bookmarks.is_on_course &= push.is_none();
        let (started, gpu, frame) = (Instant::now(), self.simulation.gpu().clone(), self.blended(frame));
        let step = |_| {
            self.simulation.step()?;
            self.bookmarks.keep_if_due(&self.simulation);
            Ok::<_, Error>(self.display.map_or(Ok(()), |_| self.renderer.trace(&self.simulation, &frame))?)
        };
        self.pacer.steps.time(&gpu, steps, || (0..steps).try_for_each(step))?;
        self.pacer.note_encoding(steps, started.elapsed());
        self.catch_up().map(drop)
    }
}

/// Takes the answer once it is there, which ends the question.
fn arrived<T>(asked: &mut Option<Readback<T>>) -> Result<Option<T>, GpuError> {
    Ok(asked.as_mut().map(Readback::poll).transpose()?.flatten().inspect(|_| *asked = None))
}
