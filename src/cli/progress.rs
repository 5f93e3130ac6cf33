//! Long work: a bar on a terminal, and a clean stop on a signal.

use std::{cell::RefCell, time::Instant};

use anyhow::{Result, bail};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use super::signals;
use crate::{Simulation, simulation::Stepper};

pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
    stepper: RefCell<Stepper>,
}

impl Progress {
    /// From here on, a signal only asks for a stop.
    pub fn new(total: u64, unit: &str) -> Result<Self> {
        signals::catch()?;
        let style =
            ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
        Ok(Self {
            bar: ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear),
            started: Instant::now(),
            stepper: RefCell::default(),
        })
    }

    /// Whether a signal has left some of the steps untaken.
    pub fn is_cut_short(&self) -> bool {
        signals::is_stopping() && Some(self.bar.position()) != self.bar.length()
    }

    /// Takes the bar away while `say` prints.
    pub fn aside<T>(&self, say: impl FnOnce() -> T) -> T {
        self.bar.suspend(say)
    }

    /// Queues up to `steps` steps, fewer after a signal, and calls `after_batch` behind each short batch of them. The
    /// last batch is left running and unchecked, for the next call or for `Simulation::read_soundness`.
    pub fn run(
        &self,
        simulation: &mut Simulation,
        steps: u64,
        mut after_batch: impl FnMut(&mut Simulation) -> Result<()>,
    ) -> Result<()> {
        let mut left = steps;
        while left > 0 && !signals::is_stopping() {
            let batch = left.min(simulation.batch_size());
            self.stepper.borrow_mut().queue(simulation, batch)?;
            after_batch(simulation)?;
            left -= batch;
            self.bar.inc(batch * simulation.worlds());
        }
        Ok(())
    }

    /// Says what was done and on what, and fails if it was stopped early. Call it once the outputs are finished.
    pub fn conclude(self, simulation: &Simulation) -> Result<()> {
        let (boids, steps) = (HumanCount(simulation.scenario().total_count()), self.bar.position());
        let is_cut_short = self.is_cut_short();
        // Only now, since finishing moves the bar to its end.
        self.bar.finish_and_clear();
        log::info!(
            "{boids} boids, {} steps in {:.2?} on {}",
            HumanCount(steps),
            self.started.elapsed(),
            simulation.gpu().description()
        );
        if is_cut_short {
            bail!("interrupted; the outputs are whole up to step {}", simulation.step_count());
        }
        Ok(())
    }
}
