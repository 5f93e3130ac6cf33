//! Long work, which tells its caller how far it has got and stops when asked.

use std::cell::Cell;

use super::Result;
use crate::Simulation;

pub trait Watcher {
    /// From now on the work can stop cleanly. A caller that catches signals starts to here. It may come twice.
    fn arm(&self) -> Result<()> {
        Ok(())
    }

    /// It is told often how much is done, and of how much. Once it has said no, it must keep to that.
    fn goes_on(&self, done: u64, total: u64) -> bool;
}

pub(crate) struct Headway<'a> {
    watcher: &'a dyn Watcher,
    done: Cell<u64>,
    total: u64,
}

impl<'a> Headway<'a> {
    pub fn new(total: u64, watcher: &'a dyn Watcher) -> Result<Self> {
        watcher.arm()?;
        Ok(Self { watcher, done: Cell::new(0), total })
    }

    pub fn is_stopping(&self) -> bool {
        !self.watcher.goes_on(self.done.get(), self.total)
    }

    /// Whether a stop has left some of the work undone.
    pub fn is_cut_short(&self) -> bool {
        self.is_stopping() && self.done.get() != self.total
    }

    /// Counts the items, and ends early on a stop.
    pub fn each<T>(&self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.take_while(|_| !self.is_stopping()).inspect(|_| self.done.update(|done| done + 1))
    }

    /// Queues up to `steps` steps, fewer after a stop, and calls `after_batch` behind each short batch of them. The
    /// last steps may be left running and unchecked, for the next call or for `Simulation::finish_steps`.
    pub fn run(
        &self,
        simulation: &mut Simulation,
        steps: u64,
        mut after_batch: impl FnMut(&mut Simulation) -> Result<()>,
    ) -> Result<()> {
        let mut left = steps;
        while left > 0 && !self.is_stopping() {
            let batch = left.min(simulation.batch_size());
            let (first, queued) = (simulation.step_count(), simulation.queue(batch));
            // The steps before one that is refused still have their events.
            let followed = if simulation.step_count() > first { after_batch(simulation) } else { Ok(()) };
            queued?;
            followed?;
            left -= batch;
            self.done.update(|done| done.saturating_add(batch * simulation.worlds()));
        }
        Ok(())
    }
}
