//! Long work: a bar on a terminal, and a clean stop on Ctrl-C.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Instant,
};

use anyhow::{Result, bail};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use crate::Simulation;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    /// From here on, Ctrl-C asks for a stop. A second one ends the program at once.
    pub fn new(total: u64, unit: &str) -> Result<Self> {
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        })?;
        let style =
            ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
        Ok(Self {
            bar: ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear),
            started: Instant::now(),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Takes up to `steps` steps, fewer on Ctrl-C, and calls `after_batch` between short batches of them.
    pub fn run(
        &self,
        simulation: &mut Simulation,
        steps: u64,
        mut after_batch: impl FnMut(&mut Simulation) -> Result<()>,
    ) -> Result<()> {
        let mut left = steps;
        while left > 0 && !self.is_interrupted() {
            let batch = left.min(simulation.batch_size());
            simulation.run(batch)?;
            after_batch(simulation)?;
            left -= batch;
            self.bar.inc(batch);
        }
        Ok(())
    }

    /// Says what was done and on what, and fails if it was stopped early. Call it once the outputs are finished.
    pub fn conclude(self, simulation: &Simulation) -> Result<()> {
        let (boids, steps) = (HumanCount(simulation.scenario().total_count()), self.bar.position());
        // Only now, since finishing moves the bar to its end.
        self.bar.finish_and_clear();
        log::info!(
            "{boids} boids, {} steps in {:.2?} on {}",
            HumanCount(steps),
            self.started.elapsed(),
            simulation.gpu().description()
        );
        report_sampling(simulation)?;
        if self.is_interrupted() && Some(steps) != self.bar.length() {
            bail!("interrupted; the outputs are whole up to step {}", simulation.step_count());
        }
        Ok(())
    }
}

pub(super) fn report_sampling(simulation: &Simulation) -> Result<()> {
    let status = simulation.read_status().wait()?;
    if status.most_sampled > 0 {
        log::warn!(
            "crowds were sampled: {} boids in the last step, and at most {} in one, had more than neighbour_budget = {} \
             candidates; --set neighbour_budget=0 is always exact",
            status.sampled,
            status.most_sampled,
            simulation.scenario().neighbour_budget
        );
    }
    Ok(())
}
