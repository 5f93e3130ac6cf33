//! Takes any number of steps without letting the GPU run dry, or letting work pile up before it.

use super::{Error, Simulation, Status};
use crate::{
    Readback,
    gpu::{InFlight, Query},
};

/// Each batch of steps is checked once the next one is queued.
#[derive(Default)]
pub(crate) struct Stepper(InFlight<Result<(), Error>>);

impl Stepper {
    /// Returns while the last batch may still be running.
    pub fn queue(&mut self, simulation: &mut Simulation, steps: u64) -> Result<(), Error> {
        let mut left = steps;
        while left > 0 {
            let batch = left.min(simulation.batch_size());
            let query = simulation.query_soundness();
            let soundness = simulation.submit_steps(batch, |gpu, encoder| query.ask_after(gpu, encoder))?;
            self.0.exchange(Some(soundness))?.transpose()?;
            left -= batch;
        }
        Ok(())
    }
}

impl Simulation {
    /// Asks whether the steps so far can be trusted, in every world.
    pub(crate) fn read_soundness(&self) -> Readback<Result<(), Error>> {
        self.query_soundness().ask(&self.gpu)
    }

    fn query_soundness(&self) -> Query<Result<(), Error>> {
        let check = |all: Vec<_>| all.iter().try_for_each(|counters| Status::new(counters, 0, None).check());
        self.counters.query_all().map(check)
    }
}
