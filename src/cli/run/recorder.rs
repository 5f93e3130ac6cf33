//! Writes the outputs of a run, each when it is due. One that fails is given up, and the others are finished.

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    num::NonZeroU64,
    path::Path,
};

use anyhow::Result;
use glam::IVec3;

use super::recording::Recording;
use crate::{
    Simulation, State,
    cli::{
        flock::Start,
        outputs::{Ending, Outputs},
    },
    output::{Closed, Layout, MetricsTable, OutputFile, Provenance, Trajectory},
    scenario::Edges,
    simulation::Laps,
    state::Checkpoint,
};

pub(super) struct Recorder<'a> {
    wanted: &'a Recording,
    outputs: Outputs,
    first_step: u64,
    out: Option<OutputFile>,
    events: Option<OutputFile>,
    metrics: Option<MetricsTable>,
    trajectory: Option<Trajectory>,
    laps: Option<Laps>,
}

impl<'a> Recorder<'a> {
    /// `outputs` has the claims of `wanted`.
    pub fn new(wanted: &'a Recording, outputs: Outputs, simulation: &mut Simulation, start: &Start) -> Result<Self> {
        let first_step = simulation.step_count();
        let mut recorder =
            Self { wanted, outputs, first_step, out: None, events: None, metrics: None, trajectory: None, laps: None };
        if wanted.unwrap && simulation.scenario().world.edges == Edges::Wrap {
            let so_far = start.state.as_ref().zip(start.resumed.as_ref());
            let (boids, laps) = so_far.map_or((&[][..], &[][..]), |(state, resumed)| (&state.boids, &resumed.laps));
            recorder.laps = Some(Laps::new(simulation, boids, laps)?);
        }
        recorder.out = wanted.out.as_deref().map(|path| recorder.outputs.open(path)).transpose()?;
        recorder.events = wanted.events.as_deref().map(|path| recorder.open_events(path, simulation)).transpose()?;
        recorder.metrics = wanted.metrics.as_deref().map(|path| recorder.open_metrics(path, simulation)).transpose()?;
        let open = |path| recorder.open_trajectory(path, simulation, start.resumed.is_some());
        recorder.trajectory = wanted.trajectory.as_deref().map(open).transpose()?;
        Ok(recorder)
    }

    /// How many steps may be taken from `step` before the next call of [`Recorder::follow`].
    pub fn steps_until_due(&self, step: u64) -> u64 {
        let periods = [
            self.laps.as_ref().map(|_| NonZeroU64::MIN),
            (self.metrics.is_some() || self.trajectory.is_some()).then_some(self.wanted.every()),
            self.wanted.checkpoint_every,
        ];
        periods.into_iter().flatten().map(|period| period.get() - step % period).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have brought.
    pub fn follow(&mut self, simulation: &mut Simulation) -> Result<()> {
        if let Some(laps) = &self.laps {
            laps.count();
        }
        let logged = attempt(&mut self.events, |file| {
            for event in simulation.take_events()? {
                writeln!(file, "{}", serde_json::to_string(&event)?)?;
            }
            Ok(file.flush()?)
        });
        logged.and(self.sample(simulation))?;
        let is_due = self.wanted.checkpoint_every.is_some_and(|period| simulation.step_count() % period == 0);
        if let Some(path) = self.wanted.checkpoint.as_deref().filter(|_| is_due) {
            let (file, provenance) = (self.write_checkpoint(path, simulation)?, self.provenance(simulation));
            self.outputs.save(file, provenance)?;
        }
        Ok(())
    }

    /// Adds to the metrics and the trajectory, if this step is one of theirs.
    pub fn sample(&mut self, simulation: &Simulation) -> Result<()> {
        if simulation.step_count() % self.wanted.every() != 0 {
            return Ok(());
        }
        let measured = attempt(&mut self.metrics, |metrics| Ok(metrics.sample(simulation)?));
        measured.and(attempt(&mut self.trajectory, |trajectory| {
            let (mut state, laps) = read(simulation, self.laps.as_ref())?;
            let size = simulation.scenario().world.size.to_vec3().as_dvec3();
            for (boid, laps) in state.boids.iter_mut().zip(laps) {
                boid.position = (boid.position.as_dvec3() + laps.as_dvec3() * size).as_vec3();
            }
            Ok(trajectory.add(simulation.scenario(), &state)?)
        }))
    }

    /// `outcome` is that of the steps and of following them.
    pub fn finish(mut self, simulation: &Simulation, outcome: Result<()>, is_cut_short: bool) -> Result<()> {
        // After a fault of the GPU or its driver, the flock is no result, and nothing to go on from.
        let soundness = simulation.read_status().wait().map_err(crate::Error::from).and_then(|status| status.check());
        let is_sound = soundness.is_ok();
        let outcome = outcome.and(soundness.map_err(Into::into)).and(self.gather_warnings(simulation));
        let (ending, provenance) = (Ending::of(&outcome, is_cut_short), self.provenance(simulation));

        let checkpoint = self.wanted.checkpoint.as_deref().filter(|_| is_sound);
        let checkpoint = checkpoint.map(|path| self.write_checkpoint(path, simulation).map(Closed::File));
        // The checkpoint goes first, since a scheduler's kill may soon follow its warning.
        let saved = self.outputs.finish(checkpoint, Ok(()), ending, &provenance);
        let rest = [
            self.events.map(|file| Ok(Closed::File(file))),
            self.metrics.map(|metrics| Ok(Closed::File(metrics.close()?))),
            self.trajectory.map(|trajectory| Ok(trajectory.close()?)),
            self.out.filter(|_| is_sound).map(|file| write_state(file, simulation)),
        ];
        let unsaved = saved.err().map(Err);
        self.outputs.finish(unsaved.into_iter().chain(rest.into_iter().flatten()), outcome, ending, &provenance)
    }

    fn open_events(&mut self, path: &Path, simulation: &mut Simulation) -> Result<OutputFile> {
        let holds_events = |_: &Provenance| {
            File::open(path)
                .is_ok_and(|file| BufReader::new(file).bytes().next().is_none_or(|first| first.ok() == Some(b'{')))
        };
        let (mut file, first_part) = self.outputs.open_series(path, holds_events)?;
        first_part.map(|first_part| file.copy_from(&first_part)).transpose()?;
        simulation.record_events();
        Ok(file)
    }

    fn open_metrics(&mut self, path: &Path, simulation: &Simulation) -> Result<MetricsTable> {
        let (file, first_part) = self.outputs.open_series(path, |_| MetricsTable::schema(path).fits(path))?;
        Ok(MetricsTable::new(file, simulation, first_part.as_deref())?)
    }

    fn open_trajectory(&mut self, path: &Path, simulation: &Simulation, is_resumed: bool) -> Result<Trajectory> {
        if let Some(names) = self.wanted.numbering() {
            // A frame's number is its step over --every, so a resumed run goes on counting.
            let (first, provenance) =
                (self.first_step / self.wanted.every() + u64::from(is_resumed), self.provenance(simulation));
            return Ok(Trajectory::numbered(self.outputs.open_frames(&names, Some(first), provenance)?));
        }
        let (layout, is_unwrapped) = (Layout::of(path, simulation.scenario(), true), self.wanted.unwrap);
        let fits = |saved: &Provenance| layout.fits(path) && saved.has_flag("--unwrap") == is_unwrapped;
        let (file, first_part) = self.outputs.open_series(path, fits)?;
        Ok(Trajectory::new(file, layout, first_part.as_deref())?)
    }

    fn gather_warnings(&mut self, simulation: &Simulation) -> Result<()> {
        self.outputs.warnings.ask(simulation)?;
        self.outputs
            .warnings
            .extend(self.metrics.as_ref().map(|metrics| metrics.spacing.warning()).transpose()?.flatten());
        Ok(())
    }

    fn write_checkpoint(&self, path: &Path, simulation: &Simulation) -> Result<OutputFile> {
        let (state, laps) = read(simulation, self.laps.as_ref())?;
        let mut file = OutputFile::create(path)?;
        Checkpoint { scenario: simulation.scenario().clone(), state }.write_with_laps(&laps, &mut file)?;
        Ok(file)
    }

    fn provenance(&self, simulation: &Simulation) -> Provenance {
        Provenance::of_run(simulation, self.first_step).with("every", self.wanted.every())
    }
}

/// An output that fails is dropped, which leaves what it has written in its partial file.
fn attempt<T>(output: &mut Option<T>, write: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
    output.as_mut().map_or(Ok(()), write).inspect_err(|_| *output = None)
}

fn write_state(file: OutputFile, simulation: &Simulation) -> Result<Closed> {
    let (scenario, state) = (simulation.scenario(), simulation.read_state().wait()?);
    let layout = Layout::of(file.path(), scenario, false);
    let mut boids = Trajectory::new(file, layout, None)?;
    boids.add(scenario, &state)?;
    Ok(boids.close()?)
}

fn read(simulation: &Simulation, laps: Option<&Laps>) -> Result<(State, Vec<IVec3>)> {
    let state = simulation.read_state().wait()?;
    let laps = laps.map(|laps| laps.read(&state.boids)).transpose()?;
    Ok((state, laps.unwrap_or_default()))
}
