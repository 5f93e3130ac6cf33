//! Writes the outputs of a run, each when it is due. One that fails is given up, and the others are finished.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    num::NonZeroU64,
    path::Path,
};

use glam::IVec3;

use super::wanted::RunOutputs;
use crate::{
    Readback, Scenario, Simulation, State,
    output::{BoidFormat, Closed, MetricsTable, OutputFile, Provenance, Schema, Secured, Trajectory},
    session::{
        Result, StartingPoint,
        outputs::{Ending, Outputs},
        save::write_boids,
    },
    simulation::{AskedEvents, Laps, Meter, Observed},
    state::Checkpoint,
};

pub(super) struct Recorder<'a> {
    wanted: &'a RunOutputs,
    outputs: Outputs,
    first_step: u64,
    out: Option<OutputFile>,
    events: Option<OutputFile>,
    metrics: Option<MetricsTable>,
    trajectory: Option<Trajectory>,
    laps: Option<Laps>,
    asked: Asked,
}

/// What is on its way from the GPU.
#[derive(Default)]
struct Asked {
    events: Option<AskedEvents>,
    metrics: Option<Readback<Observed>>,
    frame: Option<AskedFlock>,
    checkpoint: Option<(AskedFlock, Provenance)>,
}

/// The state, and each boid's laps if those are counted.
type AskedFlock = Readback<(State, Vec<IVec3>)>;

impl<'a> Recorder<'a> {
    /// `outputs` has the claims of `wanted`.
    pub fn new(
        wanted: &'a RunOutputs,
        outputs: Outputs,
        simulation: &mut Simulation,
        start: &StartingPoint,
    ) -> Result<Self> {
        let first_step = simulation.step_count();
        let mut recorder = Self {
            wanted,
            outputs,
            first_step,
            out: None,
            events: None,
            metrics: None,
            trajectory: None,
            laps: None,
            asked: Asked::default(),
        };
        if wanted.unwrap && simulation.scenario().world.wraps() {
            let so_far = start.state.as_ref().zip(start.resumed.as_ref());
            recorder.laps = Some(Laps::new(simulation, so_far.map(|(state, resumed)| (state, &*resumed.laps)))?);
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

    /// Writes what the last call asked for, while the GPU takes the steps queued since. Then asks for what those bring.
    ///
    /// Asking comes last since on some drivers, lavapipe for one, a submit waits for the one before it.
    pub fn follow(&mut self, simulation: &mut Simulation) -> Result<()> {
        let earlier = std::mem::take(&mut self.asked);
        let written = self.write(earlier, simulation.scenario());
        self.laps.iter_mut().try_for_each(|laps| laps.count(simulation))?;
        self.asked.events = self.events.as_ref().and_then(|_| simulation.ask_events());
        let sampled = self.sample(simulation);
        let is_due = self.wanted.checkpoint_every.is_some_and(|period| simulation.step_count() % period == 0);
        self.asked.checkpoint = is_due.then(|| (self.read(simulation), self.provenance(simulation)));
        written.and(sampled)
    }

    /// Asks for the metrics and the trajectory's frame, if this step is one of theirs.
    pub fn sample(&mut self, simulation: &Simulation) -> Result<()> {
        if simulation.step_count() % self.wanted.every() == 0 {
            self.asked.frame = self.trajectory.as_ref().map(|_| self.read(simulation));
            self.asked.metrics = self.metrics.as_mut().map(|metrics| metrics.ask(simulation)).transpose()?;
        }
        Ok(())
    }

    fn write(&mut self, asked: Asked, scenario: &Scenario) -> Result<()> {
        let logged = attempt(&mut self.events, asked.events, |file, events| {
            for event in events.wait()? {
                writeln!(file, "{}", serde_json::to_string(&event).map_err(io::Error::from)?)?;
            }
            Ok(file.flush()?)
        });
        let measured = attempt(&mut self.metrics, asked.metrics, |table, metrics| Ok(table.add(scenario, metrics)?));
        logged.and(measured).and(attempt(&mut self.trajectory, asked.frame, |trajectory, frame| {
            let (mut state, laps) = frame.wait()?;
            Laps::unwrap(scenario, &mut state, &laps);
            Ok(trajectory.add(scenario, &state)?)
        }))?;
        if let Some((path, (flock, provenance))) = self.wanted.checkpoint.as_deref().zip(asked.checkpoint) {
            self.secure(&provenance)?;
            self.outputs.save(write_checkpoint(path, scenario, flock)?, provenance)?;
        }
        Ok(())
    }

    /// Makes sure that the outputs reach as far as the checkpoint which is about to be saved, even after a kill.
    fn secure(&mut self, provenance: &Provenance) -> Result<()> {
        let (wanted, outputs, step) = (self.wanted, &mut self.outputs, provenance.get("last_step").unwrap_or_default());
        let mut note = |path, secured: Option<Secured>| {
            secured.map_or(Ok(()), |secured| outputs.note(path, step, &secured, provenance))
        };
        let logged = attempt(&mut self.events, wanted.events.as_deref(), |file, path| note(path, file.secure()?));
        let measured = attempt(&mut self.metrics, wanted.metrics.as_deref(), |table, path| note(path, table.secure()?));
        let traced =
            attempt(&mut self.trajectory, wanted.trajectory.as_deref(), |file, path| note(path, file.secure()?));
        logged.and(measured).and(traced)
    }

    /// `outcome` is that of the steps and of following them.
    pub fn finish(mut self, simulation: &mut Simulation, outcome: Result<()>, is_cut_short: bool) -> Result<()> {
        // After a fault of the GPU or its driver, the flock is no result, and nothing to go on from.
        let soundness = simulation.finish_steps();
        let is_sound = soundness.is_ok();
        let last = Asked { checkpoint: None, ..std::mem::take(&mut self.asked) };
        let written = soundness.map_err(Into::into).and_then(|()| self.write(last, simulation.scenario()));
        let outcome = outcome.and(written).and(self.gather_warnings(simulation));
        let (checkpoint, provenance) =
            (self.wanted.checkpoint.as_deref().filter(|_| is_sound), self.provenance(simulation));
        let outcome = outcome.and(checkpoint.map_or(Ok(()), |_| self.secure(&provenance)));
        let ending = Ending::of(&outcome, is_cut_short);

        // The checkpoint goes first, since a scheduler's kill may soon follow its warning.
        let saved = checkpoint.map_or(Ok(()), |path| {
            let file = write_checkpoint(path, simulation.scenario(), self.read(simulation))?;
            self.outputs.finish_one(file, ending, &provenance)
        });
        let rest = [
            self.events.map(|file| Ok(Closed::File(file))),
            self.metrics.map(|metrics| Ok(Closed::File(metrics.close()?))),
            self.trajectory.map(|trajectory| Ok(trajectory.close()?)),
            self.out.filter(|_| is_sound).map(|file| write_boids(file, simulation)),
        ];
        let unsaved = saved.err().map(Err);
        self.outputs.finish(unsaved.into_iter().chain(rest.into_iter().flatten()), outcome, ending, &provenance)
    }

    fn open_events(&mut self, path: &Path, simulation: &mut Simulation) -> Result<OutputFile> {
        let holds_events = |_: &Provenance, earlier: &Path| {
            File::open(earlier)
                .is_ok_and(|file| BufReader::new(file).bytes().next().is_none_or(|first| first.ok() == Some(b'{')))
        };
        let (mut file, first_part) = self.outputs.open_series(path, holds_events)?;
        first_part.map(|first_part| file.copy_from(&first_part)).transpose()?;
        simulation.record_events();
        Ok(file)
    }

    fn open_metrics(&mut self, path: &Path, simulation: &Simulation) -> Result<MetricsTable> {
        let (distance, meter) =
            (self.wanted.link_distance, Meter::new(simulation.scenario(), self.wanted.link_distance));
        let fits = |saved: &Provenance, earlier: &Path| {
            Schema::new(path, meter.columns()).fits(earlier) && saved.get("link") == distance.map(f64::from)
        };
        let (file, first_part) = self.outputs.open_series(path, fits)?;
        Ok(MetricsTable::new(file, simulation, meter, first_part.as_deref())?)
    }

    fn open_trajectory(&mut self, path: &Path, simulation: &Simulation, is_resumed: bool) -> Result<Trajectory> {
        if let Some(names) = self.wanted.numbering() {
            // A frame's number is its step over `every`, so a resumed run goes on counting.
            let (first, provenance) =
                (self.first_step / self.wanted.every() + u64::from(is_resumed), self.provenance(simulation));
            return Ok(Trajectory::numbered(self.outputs.open_frames(&names, Some(first), provenance)?));
        }
        let (format, is_unwrapped) = (BoidFormat::of(path, simulation.scenario(), true), self.wanted.unwrap);
        let fits =
            |saved: &Provenance, earlier: &Path| format.fits(earlier) && saved.has_flag("--unwrap") == is_unwrapped;
        let (file, first_part) = self.outputs.open_series(path, fits)?;
        Ok(Trajectory::new(file, format, first_part.as_deref())?)
    }

    fn gather_warnings(&mut self, simulation: &Simulation) -> Result<()> {
        self.outputs.warnings.ask(simulation)?;
        self.outputs.warnings.extend(self.metrics.iter().flat_map(|metrics| metrics.meter.warnings.clone()));
        Ok(())
    }

    fn read(&self, simulation: &Simulation) -> AskedFlock {
        self.laps
            .as_ref()
            .map_or_else(|| simulation.read_state().map(|state| (state, Vec::new())), |laps| laps.read(simulation))
    }

    fn provenance(&self, simulation: &Simulation) -> Provenance {
        let provenance = Provenance::of_run(simulation, self.first_step).with("every", self.wanted.every());
        self.wanted.link_distance.into_iter().fold(provenance, |provenance, distance| provenance.with("link", distance))
    }
}

/// An output that fails is dropped, which leaves what it has written in its partial file.
fn attempt<T, A>(output: &mut Option<T>, asked: Option<A>, write: impl FnOnce(&mut T, A) -> Result<()>) -> Result<()> {
    output.as_mut().zip(asked).map_or(Ok(()), |(output, asked)| write(output, asked)).inspect_err(|_| *output = None)
}

fn write_checkpoint(path: &Path, scenario: &Scenario, flock: AskedFlock) -> Result<OutputFile> {
    let ((state, laps), mut file) = (flock.wait()?, OutputFile::create(path)?);
    Checkpoint { laps, ..Checkpoint::new(scenario.clone(), state) }.write(&mut file)?;
    Ok(file)
}
