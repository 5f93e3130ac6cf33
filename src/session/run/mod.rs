//! Takes a number of steps, and writes the outputs that are wanted of them.

mod recorder;
mod wanted;

pub(crate) use wanted::RunOutputs;

use super::{Headway, Result, StartOptions, Watcher, outputs::Outputs};
use crate::{Gpu, Simulation};
use recorder::Recorder;

/// Gives the flock, and whether a stop cut the run short. `gpu` is called once the inputs and outputs are checked.
pub(crate) fn run(
    options: &StartOptions,
    steps: u64,
    wanted: &RunOutputs,
    gpu: impl FnOnce() -> Result<Gpu>,
    watcher: &dyn Watcher,
) -> Result<(Simulation, bool)> {
    let start = options.open()?;
    let mut outputs = Outputs::new(options, &start);
    wanted.claim(&mut outputs, &start, options.names)?;
    let mut simulation = start.simulation(&gpu()?, steps, &mut outputs.warnings)?;
    outputs.arm(watcher)?;
    let mut recorder = Recorder::new(wanted, outputs, &mut simulation, &start)?;
    let (headway, end) = (Headway::new(steps, watcher)?, simulation.step_count().saturating_add(steps));
    // The run that wrote a checkpoint has recorded its step.
    let mut outcome = if start.resumed.is_none() { recorder.sample(&simulation) } else { Ok(()) };
    drop(start);

    while outcome.is_ok() && simulation.step_count() < end && !headway.is_stopping() {
        let steps = recorder.steps_until_due(simulation.step_count()).min(end - simulation.step_count());
        outcome = headway.run(&mut simulation, steps, |simulation| recorder.follow(simulation));
    }
    let is_cut_short = headway.is_cut_short();
    recorder.finish(&mut simulation, outcome, is_cut_short)?;
    Ok((simulation, is_cut_short))
}
