//! One simulation in a script's hands.

use std::{
    io::Write,
    path::Path,
    time::{Duration, Instant},
};

use glam::Vec3;
use toml::{Table, Value};

use super::{Failure, Watcher, devices, failure::reworded, request::Request, tables::value};
use crate::output::WarningLog;
use crate::{
    Simulation, State, Warning, WarningKind,
    cli::{
        failure::bad_input,
        flock::{Flock, Start},
        progress::Progress,
        render::{record, replay_header},
    },
    output::{
        BoidFormat, Closed, Meter, OutputFile, Trajectory, extension,
        film::{Cadence, Film, Replay},
    },
    render::{Canvas, Director, Frame, Picture},
    scenario::{Key, ScenarioError, suggestion},
    simulation::check_worms_fit,
    state::{Checkpoint, Event, columns::COLUMNS, table::Heading},
};

/// [`Session::advance`] returns after about this long, so that the script can see to signals and other threads.
const SLICE: Duration = Duration::from_millis(50);

pub struct Session {
    flock: Flock,
    simulation: Simulation,
    spacing: Option<crate::Spacing>,
    canvas: Canvas,
    /// Those that the script has yet to take, if it asked for them.
    events: Option<Vec<Event>>,
    warnings: WarningLog,
    /// How many of those it has been given.
    told: usize,
}

impl Session {
    /// With a `checkpoint`, the arguments only choose the adapter and the events.
    pub fn new(arguments: Table, checkpoint: Option<&[u8]>) -> Result<Self, Failure> {
        let (request, mut warnings) = (Request(arguments), WarningLog::default());
        let flock = request.flock()?;
        let start = match checkpoint.map(|bytes| Checkpoint::read(bytes, "the pickle")).transpose()? {
            Some(Checkpoint { scenario, state, .. }) => Start { state: Some(state), ..Start::seeded(scenario) },
            None => flock.load()?,
        };
        let gpu = devices::shared(flock.adapter.as_deref())?;
        warnings
            .extend(gpu.passed_over.iter().map(|remark| Warning::new(WarningKind::Changed, "adapter", remark.clone())));
        let mut simulation = start.simulation(&gpu, 0, &mut warnings)?;
        let events = request.get("events")?.unwrap_or(false).then(Vec::new);
        events.iter().for_each(|_| simulation.record_events());
        let canvas = Canvas::new(&gpu);
        Ok(Self { flock, simulation, spacing: None, canvas, events, warnings, told: 0 })
    }

    /// Call it before any other use. A forked child can't use the device.
    pub fn check_process() -> Result<(), Failure> {
        Ok(devices::check_process()?)
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        let all = self.warnings.texts();
        let told = std::mem::replace(&mut self.told, all.len());
        all.into_iter().skip(told).map(reworded).collect()
    }

    /// Queues some of `steps`, and says how many. Call [`Session::settle`] after the last.
    pub fn advance(&mut self, steps: u64) -> Result<u64, Failure> {
        check_worms_fit(self.simulation.gpu(), self.simulation.scenario(), steps)?;
        let (started, mut done) = (Instant::now(), 0);
        while done < steps && started.elapsed() < SLICE {
            let batch = (steps - done).min(self.simulation.batch_size());
            self.simulation.queue(batch)?;
            if let Some(events) = &mut self.events {
                events.extend(self.simulation.take_events()?);
            }
            done += batch;
        }
        Ok(done)
    }

    /// Waits for the steps, and looks for what went wrong in them.
    pub fn settle(&mut self) -> Result<(), Failure> {
        self.simulation.finish_steps()?;
        Ok(self.warnings.ask(&self.simulation)?)
    }

    /// A word for each boid, of a column of the state file that holds whole numbers, or of an attribute.
    pub fn column(&self, name: &str) -> Result<Vec<u32>, Failure> {
        let mut state = self.simulation.read_state().wait()?;
        Ok(match Heading::all(COLUMNS, 3).find(|heading| heading.name == name) {
            Some(heading) => state.boids.iter().map(|boid| heading.get(boid)).collect(),
            None => attribute(&mut state, name)?.iter().map(|number| number.to_bits()).collect(),
        })
    }

    pub fn set_positions(&mut self, numbers: &[f32]) -> Result<(), Failure> {
        self.set_vectors(numbers, |boid| &mut boid.position)
    }

    pub fn set_velocities(&mut self, numbers: &[f32]) -> Result<(), Failure> {
        self.set_vectors(numbers, |boid| &mut boid.velocity)
    }

    pub fn set_attribute(&mut self, name: &str, numbers: Vec<f32>) -> Result<(), Failure> {
        let mut state = self.simulation.read_state().wait()?;
        *attribute(&mut state, name)? = numbers;
        self.go_on_from(&state)
    }

    fn set_vectors(&mut self, numbers: &[f32], field: fn(&mut crate::state::Boid) -> &mut Vec3) -> Result<(), Failure> {
        let (mut state, dimensions) = (self.simulation.read_state().wait()?, self.simulation.scenario().dimensions());
        if numbers.len() != state.boids.len() * dimensions {
            return Err(bad_input(format!("expected the shape ({}, {dimensions})", state.boids.len())).into());
        }
        for (boid, numbers) in state.boids.iter_mut().zip(numbers.chunks(dimensions)) {
            field(boid).as_mut()[..dimensions].copy_from_slice(numbers);
        }
        self.go_on_from(&state)
    }

    fn go_on_from(&mut self, state: &State) -> Result<(), Failure> {
        self.simulation = Simulation::from_state(self.simulation.gpu(), self.simulation.scenario(), state)?;
        self.events.iter().for_each(|_| self.simulation.record_events());
        Ok(self.warnings.ask(&self.simulation)?)
    }

    /// The whole scenario, or the setting at a dotted key.
    pub fn get(&self, key: Option<&str>) -> Result<Value, Failure> {
        let scenario = self.simulation.scenario();
        let Some(key) = key.map(str::parse::<Key>).transpose()? else { return Ok(scenario.to_value()) };
        Ok(scenario.get(&key).ok_or_else(|| ScenarioError::new(key, "the scenario has no such setting"))?)
    }

    /// Changes all the settings of `set` at once, or none.
    pub fn set(&mut self, arguments: Table) -> Result<(), Failure> {
        let changes = Request(arguments).changes("set")?;
        let scenario = self.simulation.scenario().with_in(&changes, &mut self.flock.folder())?;
        scenario.check_unkeyed(&changes)?;
        self.simulation.set_scenario(&scenario)?;
        self.events.iter().for_each(|_| self.simulation.record_events());
        self.spacing = None;
        Ok(())
    }

    /// A row for each species, as the metrics file has it.
    pub fn metrics(&mut self, arguments: Table) -> Result<Vec<Table>, Failure> {
        let (link, scenario) = (Request(arguments).get("link")?, self.simulation.scenario());
        let spacing = self.spacing.take().map_or_else(|| crate::Spacing::new(&self.simulation), Ok)?;
        let mut meter = Meter::new(scenario, link);
        let asked = meter.ask(&self.simulation, self.spacing.insert(spacing))?;
        let rows = meter.rows(scenario, asked)?;
        self.warnings.extend(meter.warnings.clone());
        let names = || meter.columns().map(|(name, _)| name.to_owned());
        Ok(rows.into_iter().map(|row| names().zip(row.into_iter().map(value)).collect()).collect())
    }

    pub fn take_events(&mut self) -> Result<Value, Failure> {
        let events =
            self.events.as_mut().ok_or_else(|| bad_input("events are kept only by Simulation(…, events=True)"))?;
        Ok(Value::try_from(std::mem::take(events))?)
    }

    pub fn picture(&mut self, arguments: Table) -> Result<Picture, Failure> {
        let request = Request(arguments);
        let frame = Frame::new(self.simulation.scenario(), request.amount("width", 1)?, request.amount("height", 1)?);
        let frame = Frame { transparent: request.get("transparent")?.unwrap_or(false), is_film: true, ..frame };
        let frame = Director::new(frame).frame_at(&self.simulation, 1.0)?;
        Ok(self.canvas.draw(&self.simulation, &frame)?.wait()?)
    }

    pub fn checkpoint(&self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        Checkpoint::new(self.simulation.scenario().clone(), self.simulation.read_state().wait()?).write(&mut bytes)?;
        Ok(bytes)
    }

    /// A checkpoint, the scenario or a state file, as the name's ending says.
    pub fn save(&self, path: &Path) -> Result<(), Failure> {
        let scenario = self.simulation.scenario();
        let bytes = match extension(path).as_str() {
            "ckpt" => self.checkpoint()?,
            "toml" => scenario.to_toml().into_bytes(),
            "csv" | "parquet" | "xyz" | "extxyz" | "ply" | "usda" => {
                let mut boids =
                    Trajectory::new(OutputFile::create(path)?, BoidFormat::of(path, scenario, false), None)?;
                boids.add(scenario, &self.simulation.read_state().wait()?)?;
                return Ok(boids.finish()?);
            }
            _ => {
                let endings = ".ckpt, .toml, .csv, .parquet, .xyz, .ply or .usda";
                return Err(bad_input(format!("{}: expected a name that ends in {endings}", path.display())).into());
            }
        };
        let mut file = OutputFile::create(path)?;
        file.write_all(&bytes)?;
        Ok(file.finish()?)
    }

    /// Writes a page that plays the next steps. A copy of the flock takes them, which runs just as the flock will.
    pub fn replay(&mut self, path: &Path, arguments: Table, watcher: Watcher<'_>) -> Result<(), Failure> {
        let (request, scenario) = (Request(arguments), self.simulation.scenario());
        let (steps, every) = (request.amount("steps", 1)?, request.amount::<u64>("every", 1)? as f64);
        let cadence = Cadence { skip: self.simulation.step_count(), steps, steps_per_frame: every };
        let megabytes = request.amount::<u16>("max_megabytes", 1)?.into();
        let mut copy = Simulation::from_state(self.simulation.gpu(), scenario, &self.simulation.read_state().wait()?)?;
        let header = replay_header(scenario, self.flock.name(), &cadence, megabytes, "replay", &mut self.warnings)?;
        let rate = scenario.steps_per_second / every;
        let mut film = Box::new(Replay::new(OutputFile::create(path)?, &mut copy, header, rate)?);
        record(&mut *film, &mut copy, &cadence, &Progress::watched(steps, watcher))?;
        if let Closed::File(file) = film.close()? {
            file.finish()?;
        }
        Ok(())
    }
}

fn attribute<'a>(state: &'a mut State, name: &str) -> anyhow::Result<&'a mut Vec<f32>> {
    let hint = suggestion(name, state.attributes.keys().map(String::as_str));
    state.attributes.get_mut(name).ok_or_else(|| bad_input(format!("unknown attribute `{name}`; {hint}")))
}
