//! A run that its caller steps, reads and changes, call by call.

use std::{
    io::Write,
    path::Path,
    time::{Duration, Instant},
};

use toml::Value;

use super::{
    Headway, InputFile, Result, ScenarioSource, StartOptions, Watcher, bad_input,
    film::{record, replay_header},
    reading,
    save::{scenario_text, write_boids},
};
use crate::{
    Assigned, Gpu, Scenario, Simulation, Warning, WarningKind,
    measures::LinkDistance,
    output::{
        OutputFile, WarningLog, extension,
        film::{Cadence, Film, Replay},
    },
    render::{Canvas, Director, Frame, Picture},
    scenario::{Folder, Override, Seed},
    simulation::{Censuses, Laps, Meter, Sighting, check_worms_fit},
    state::{Checkpoint, Event},
};

/// [`OpenRun::advance`] returns after about this long, so that its caller can see to signals and other threads.
const SLICE: Duration = Duration::from_millis(50);

pub struct OpenRun {
    options: StartOptions,
    /// The scenario as it was written.
    text: Option<String>,
    simulation: Simulation,
    censuses: Censuses,
    canvas: Canvas,
    /// While positions are being unwrapped.
    laps: Option<Laps>,
    /// Those that the caller has yet to take, if it asked for them.
    events: Option<Vec<Event>>,
    warnings: WarningLog,
    /// How many of those it has been given.
    told: usize,
}

impl OpenRun {
    /// `gpu` is called once the input is checked.
    pub fn new(mut options: StartOptions, keeps_events: bool, gpu: impl FnOnce() -> Result<Gpu>) -> Result<Self> {
        let (start, gpu, mut warnings) = (options.open()?, gpu()?, WarningLog::default());
        warnings.extend(gpu.passed_over.iter().map(|remark| Warning::new(WarningKind::Changed, "adapter", remark)));
        let mut simulation = start.simulation(&gpu, 0, &mut warnings)?;
        let (events, canvas) = (keeps_events.then(Vec::new), Canvas::new(&gpu));
        events.iter().for_each(|_| simulation.record_events());
        // A checkpoint in memory is as large as the flock.
        if let Some(ScenarioSource::File(InputFile::Memory(_, bytes))) = &mut options.scenario {
            *bytes = Default::default();
        }
        Ok(Self {
            options,
            text: start.text,
            simulation,
            censuses: Censuses::default(),
            canvas,
            laps: None,
            events,
            warnings,
            told: 0,
        })
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Those that are new since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let all = self.warnings.all();
        all[std::mem::replace(&mut self.told, all.len())..].to_vec()
    }

    /// Queues some of `steps`, and says how many. Call [`OpenRun::settle`] after the last.
    pub fn advance(&mut self, steps: u64) -> Result<u64> {
        check_worms_fit(self.simulation.gpu(), self.simulation.scenario(), steps)?;
        let (started, mut done) = (Instant::now(), 0);
        while done < steps && started.elapsed() < SLICE {
            let batch = (steps - done).min(if self.laps.is_some() { 1 } else { self.simulation.batch_size() });
            self.simulation.queue(batch)?;
            self.laps.iter_mut().try_for_each(|laps| laps.count(&self.simulation))?;
            if let Some(events) = &mut self.events {
                events.extend(self.simulation.take_events()?);
            }
            done += batch;
        }
        Ok(done)
    }

    /// Waits for the steps, and looks for what went wrong in them.
    pub fn settle(&mut self) -> Result<()> {
        // The one wait serves the steps too.
        let warnings = self.simulation.read_warnings().wait()?;
        self.simulation.take_verdicts()?;
        self.warnings.extend(warnings);
        Ok(())
    }

    /// A word for each boid, of a column of the state file that holds whole numbers, or of an attribute.
    pub fn column(&self, name: &str) -> Result<Vec<u32>> {
        reading::column(&self.simulation.read_state().wait()?, name)
    }

    /// For each boid its parent's id or -1, and the step of its birth.
    pub fn lives(&self) -> Result<Vec<[i64; 2]>> {
        Ok(reading::lives(&self.simulation.read_state().wait()?))
    }

    /// How many boids there are now.
    pub fn count(&self) -> Result<u64> {
        Ok(match self.simulation.scenario().has_turnover() {
            true => self.simulation.read_counts().wait()?.into_iter().map(u64::from).sum(),
            false => self.simulation.scenario().total_count(),
        })
    }

    pub fn field(&self, name: &str) -> Result<Vec<f32>> {
        Ok(self.simulation.read_field(reading::field_index(self.simulation.scenario(), name)?).wait()?)
    }

    pub fn set_field(&mut self, name: &str, values: &[f32]) -> Result<()> {
        Ok(self.simulation.set_field(reading::field_index(self.simulation.scenario(), name)?, values)?)
    }

    /// As [`Simulation::assign`].
    pub fn assign(&mut self, ids: Option<&[u64]>, columns: &[(Assigned<'_>, &[f32])]) -> Result<()> {
        self.warnings.extend(self.simulation.assign(ids, columns)?);
        Ok(())
    }

    /// Starts again at step 0 under the present settings, from the boids that it was given or else from the seed.
    pub fn reset(&mut self, seed: Option<Seed>) -> Result<()> {
        let scenario = self.simulation.scenario().clone();
        let start = self.options.initialise(Scenario { seed: seed.unwrap_or(scenario.seed.clone()), ..scenario })?;
        self.simulation = start.simulation(self.simulation.gpu(), 0, &mut self.warnings)?;
        self.laps = None;
        if let Some(events) = &mut self.events {
            events.clear();
            self.simulation.record_events();
        }
        Ok(())
    }

    /// Starts or stops counting how often each boid goes round a wrapping world.
    pub fn count_laps(&mut self, is_on: bool) -> Result<()> {
        let is_needed = is_on && self.simulation.scenario().world.wraps();
        self.laps = is_needed.then(|| Laps::new(&self.simulation, None)).transpose()?;
        Ok(())
    }

    /// With the laps since those were first counted.
    pub fn unwrapped_positions(&self) -> Result<Vec<f32>> {
        let Some(laps) = &self.laps else { return Ok(self.simulation.read_positions().wait()?) };
        let ((mut state, laps), scenario) = (laps.read(&self.simulation).wait()?, self.simulation.scenario());
        Laps::unwrap(scenario, &mut state, &laps);
        Ok(state
            .boids
            .iter()
            .flat_map(|boid| boid.position.to_array().into_iter().take(scenario.dimensions()))
            .collect())
    }

    /// Each boid's id and species.
    pub fn roll(&self) -> Result<Vec<[u64; 2]>> {
        let roll = self.simulation.read_roll().wait()?;
        Ok(roll.ids().zip(roll.species()).map(|(id, species)| [id, species as u64]).collect())
    }

    /// The whole scenario, or the setting at a dotted key.
    pub fn get(&self, key: Option<&str>) -> Result<Value> {
        reading::setting(self.simulation.scenario(), key)
    }

    /// Makes all of the changes, or none.
    pub fn set(&mut self, changes: &[Override]) -> Result<()> {
        let scenario = self.simulation.scenario().with_in(changes, &mut self.options.folder())?;
        scenario.check_unkeyed(changes)?;
        self.simulation.set_scenario(&scenario)?;
        self.events.iter().for_each(|_| self.simulation.record_events());
        Ok(())
    }

    /// A row for each species, as the metrics file has it.
    pub fn metrics(&mut self, link_distance: Option<LinkDistance>) -> Result<Vec<toml::Table>> {
        let mut meter = Meter::new(self.simulation.scenario(), link_distance);
        let observed = meter.ask(&self.simulation, &mut self.censuses).then_wait(Sighting::observed).wait()?;
        let rows = reading::metrics(&mut meter, self.simulation.scenario(), observed);
        self.warnings.extend(meter.warnings);
        Ok(rows)
    }

    /// `None` unless it keeps them.
    pub fn take_events(&mut self) -> Option<Result<Value>> {
        Some(Value::try_from(std::mem::take(self.events.as_mut()?)).map_err(|error| anyhow::Error::from(error).into()))
    }

    pub fn picture(&mut self, width: u32, height: u32, transparent: bool) -> Result<Picture> {
        let frame = Frame { transparent, is_film: true, ..Frame::new(self.simulation.scenario(), width, height) };
        let frame = Director::new(frame).frame_at(&self.simulation, 1.0)?;
        Ok(self.canvas.draw(&self.simulation, &frame)?.wait()?)
    }

    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Checkpoint::new(self.simulation.scenario().clone(), self.simulation.read_state().wait()?).write(&mut bytes)?;
        Ok(bytes)
    }

    /// A checkpoint, the scenario or a state file, as the name's ending says.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let bytes = match extension(path).as_str() {
            "ckpt" => self.checkpoint()?,
            "toml" => {
                let (moved, lost) = self.simulation.scenario().moved_to(path.parent().unwrap_or(Path::new("")));
                let message = format!("it needs {} beside it, which only the checkpoint has now", lost.join(" and "));
                self.warnings.extend(lost.first().map(|_| Warning::new(WarningKind::Output, path.display(), message)));
                scenario_text(&moved, path, &mut Folder::of(path), self.text.as_deref())?.into_bytes()
            }
            "csv" | "parquet" | "xyz" | "extxyz" | "ply" | "usda" => {
                return Ok(write_boids(OutputFile::create(path)?, &self.simulation)?.finish()?);
            }
            _ => {
                let endings = ".ckpt, .toml, .csv, .parquet, .xyz, .ply or .usda";
                return Err(bad_input(format!("{}: expected a name that ends in {endings}", path.display())));
            }
        };
        Ok(OutputFile::whole(path, |file| file.write_all(&bytes))?)
    }

    /// Writes a page that plays the next steps. A copy of the flock takes them, which runs just as the flock will.
    pub fn replay(&mut self, path: &Path, steps: u64, every: u64, megabytes: u64, watcher: &dyn Watcher) -> Result<()> {
        let (gpu, scenario) = (self.simulation.gpu(), self.simulation.scenario());
        check_worms_fit(gpu, scenario, steps)?;
        let cadence = Cadence { skip: self.simulation.step_count(), steps, steps_per_frame: every as f64 };
        let mut copy = Simulation::from_state(gpu, scenario, &self.simulation.read_state().wait()?)?;
        let (header, warning) =
            replay_header(scenario, self.options.name(), &cadence, megabytes, "replay", self.options.names)?;
        self.warnings.extend(warning);
        let rate = scenario.steps_per_second / cadence.steps_per_frame;
        let mut film = Box::new(Replay::new(OutputFile::create(path)?, &mut copy, header, rate)?);
        record(&mut *film, &mut copy, &cadence, &Headway::new(steps, watcher)?)?;
        self.warnings.extend(film.shortfall().map(|message| Warning::new(WarningKind::Sampled, "replay", message)));
        Ok(film.close()?.finish()?)
    }
}
