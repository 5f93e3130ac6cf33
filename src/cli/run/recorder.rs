//! The outputs of a run, and when each is written.

use std::{
    io::Write,
    num::NonZeroU64,
    path::{Path, PathBuf},
};

use anyhow::Result;
use glam::IVec3;

use crate::{
    Simulation, State,
    cli::{failure::bad_input, outputs::Outputs},
    output::{MetricsTable, OutputFile, Provenance, Trajectory, is_stream},
    scenario::Edges,
    simulation::Laps,
    state::{Boid, Checkpoint},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs (- is standard output; each file gets FILE.provenance.json beside it)")]
pub(super) struct Recording {
    /// Writes the last state as CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes each event as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    events: Option<PathBuf>,
    /// Writes each species' order, speed and spacing as CSV
    #[arg(long, value_name = "FILE.csv")]
    metrics: Option<PathBuf>,
    /// Writes every boid, by extension: .csv, .parquet, .xyz (extended), or a file a frame such as flock-%05d.ply
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Writes metrics and trajectory at the steps that are multiples of K
    #[arg(long, value_name = "K", default_value = "1")]
    every: NonZeroU64,
    /// Lets the trajectory's positions run on across the edges of a wrapping world
    #[arg(long, requires = "trajectory")]
    unwrap: bool,
    /// Saves the run for --resume, at the end and on Ctrl-C
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Also saves it at the steps that are multiples of K
    #[arg(long, value_name = "K", requires = "checkpoint")]
    checkpoint_every: Option<NonZeroU64>,
}

pub(super) struct Recorder<'a> {
    wanted: &'a Recording,
    first_step: u64,
    out: Option<OutputFile>,
    events: Option<OutputFile>,
    metrics: Option<MetricsTable>,
    trajectory: Option<Trajectory>,
    laps: Option<Laps>,
}

impl<'a> Recorder<'a> {
    /// `laps` are those of `boids` so far, if there are any.
    pub fn new(wanted: &'a Recording, simulation: &mut Simulation, boids: &[Boid], laps: &[IVec3]) -> Result<Self> {
        let mut outputs = Outputs::default();
        let out = outputs.create_if(wanted.out.as_deref())?;
        let events = outputs.create_if(wanted.events.as_deref())?;
        let metrics = outputs.create_if(wanted.metrics.as_deref())?;
        // Each save makes a file of its own. This one only tries the path.
        outputs.create_if(wanted.checkpoint.as_deref())?;
        if wanted.checkpoint_every.is_some() && wanted.checkpoint.as_deref().is_some_and(is_stream) {
            return Err(bad_input("--checkpoint-every needs --checkpoint to be a file, which each save replaces"));
        }
        let open = |path| Trajectory::new(path, simulation.scenario(), wanted.every.get(), |path| outputs.create(path));
        let trajectory = wanted.trajectory.as_deref().map(open).transpose().map_err(bad_input)?;
        // These files take their names one by one, so their account can't wait for the end.
        if let (Some(Trajectory::Ply(_)), Some(pattern)) = (&trajectory, &wanted.trajectory) {
            Provenance::of_run(simulation, simulation.step_count()).write_beside(pattern).map_err(bad_input)?;
        }
        if events.is_some() {
            simulation.record_events();
        }
        let counts_laps = wanted.unwrap && simulation.scenario().world.edges == Edges::Wrap;
        Ok(Self {
            wanted,
            first_step: simulation.step_count(),
            out,
            events,
            metrics: metrics.map(|file| MetricsTable::new(file, simulation)).transpose()?,
            trajectory,
            laps: counts_laps.then(|| Laps::new(simulation, boids, laps)).transpose()?,
        })
    }

    /// How many steps may be taken from `step` before the next call of [`Recorder::follow`].
    pub fn steps_until_due(&self, step: u64) -> u64 {
        let periods = [
            self.laps.as_ref().map(|_| NonZeroU64::MIN),
            (self.metrics.is_some() || self.trajectory.is_some()).then_some(self.wanted.every),
            self.wanted.checkpoint_every,
        ];
        periods.into_iter().flatten().map(|period| period.get() - step % period).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have brought.
    pub fn follow(&mut self, simulation: &mut Simulation) -> Result<()> {
        if let Some(laps) = &self.laps {
            laps.count();
        }
        if let Some(file) = &mut self.events {
            for event in simulation.take_events()? {
                writeln!(file, "{}", serde_json::to_string(&event)?)?;
            }
            file.flush()?;
        }
        self.sample(simulation)?;
        if self.wanted.checkpoint_every.is_some_and(|period| simulation.step_count() % period == 0) {
            self.save(simulation)?;
        }
        Ok(())
    }

    /// Adds to the metrics and the trajectory, if this step is one of theirs.
    pub fn sample(&mut self, simulation: &Simulation) -> Result<()> {
        if simulation.step_count() % self.wanted.every != 0 {
            return Ok(());
        }
        if let Some(metrics) = &mut self.metrics {
            metrics.sample(simulation)?;
        }
        if let Some(trajectory) = &mut self.trajectory {
            let (mut state, laps) = read(simulation, self.laps.as_ref())?;
            let size = simulation.scenario().world.size.to_vec3().as_dvec3();
            for (boid, laps) in state.boids.iter_mut().zip(laps) {
                boid.position = (boid.position.as_dvec3() + laps.as_dvec3() * size).as_vec3();
            }
            trajectory.add(simulation.scenario(), &state)?;
        }
        Ok(())
    }

    /// One output that fails doesn't cost the others.
    pub fn finish(mut self, simulation: &Simulation) -> Result<()> {
        let write_state = |mut file: OutputFile| {
            simulation.read_state().wait()?.write_csv(simulation.scenario(), &mut file)?;
            Ok(file.finish()?)
        };
        let saved = self.save(simulation);
        let wanted = self.wanted;
        let finished: [(_, Option<Result<()>>); 4] = [
            (&wanted.events, self.events.take().map(|file| Ok(file.finish()?))),
            (&wanted.metrics, self.metrics.take().map(MetricsTable::finish)),
            (&wanted.trajectory, self.trajectory.take().map(Trajectory::finish)),
            (&wanted.out, self.out.take().map(write_state)),
        ];
        let account = |(path, finished): (&Option<PathBuf>, Option<Result<()>>)| {
            finished.transpose().and_then(|_| self.account_for(path.as_deref(), simulation))
        };
        saved.and(finished.map(account).into_iter().collect())
    }

    fn save(&self, simulation: &Simulation) -> Result<()> {
        let Some(path) = &self.wanted.checkpoint else { return Ok(()) };
        let (state, laps) = read(simulation, self.laps.as_ref())?;
        let mut file = OutputFile::create(path)?;
        Checkpoint { scenario: simulation.scenario().clone(), state }.write_with_laps(&laps, &mut file)?;
        file.finish()?;
        self.account_for(Some(path), simulation)
    }

    fn account_for(&self, output: Option<&Path>, simulation: &Simulation) -> Result<()> {
        Ok(output.map_or(Ok(()), |output| Provenance::of_run(simulation, self.first_step).write_beside(output))?)
    }
}

fn read(simulation: &Simulation, laps: Option<&Laps>) -> Result<(State, Vec<IVec3>)> {
    let state = simulation.read_state().wait()?;
    let laps = laps.map(|laps| laps.read(&state.boids)).transpose()?;
    Ok((state, laps.unwrap_or_default()))
}
