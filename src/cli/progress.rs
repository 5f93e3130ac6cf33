//! Long work: a bar on a terminal, and a clean stop on a signal.

use std::{
    io::{self, Write},
    sync::OnceLock,
};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::signals;
use crate::{
    Simulation,
    session::{Result, Watcher},
};

/// A command has one piece of long work. This is made when that begins.
static SHOWN: OnceLock<ProgressBar> = OnceLock::new();

/// It counts in this unit.
pub(super) struct Bar(pub &'static str);

impl Watcher for Bar {
    fn arm(&self) -> Result<()> {
        Ok(signals::catch()?)
    }

    fn goes_on(&self, done: u64, total: u64) -> bool {
        let bar = SHOWN.get_or_init(|| {
            let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {}, {{eta}} left", self.0);
            ProgressBar::new(total).with_style(ProgressStyle::with_template(&template).expect("its keys are known"))
        });
        bar.set_position(done);
        !signals::is_stopping()
    }
}

impl Bar {
    /// Takes it away, and gives how much was done and how long that took.
    pub fn finish(self) -> (u64, std::time::Duration) {
        SHOWN.get().map(|bar| (bar.position(), bar.elapsed())).unwrap_or_default()
    }

    /// Says what was done and on what, and fails if it was stopped early. Call it once the outputs are finished.
    pub fn conclude(self, simulation: &Simulation, is_cut_short: bool) -> anyhow::Result<()> {
        let (boids, (steps, time)) = (HumanCount(simulation.recent_count()), self.finish());
        log::info!("{boids} boids, {} steps in {time:.2?} on {}", HumanCount(steps), simulation.gpu().description());
        anyhow::ensure!(!is_cut_short, "interrupted; the outputs are whole up to step {}", simulation.step_count());
        Ok(())
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        SHOWN.get().inspect(|bar| bar.finish_and_clear());
    }
}

/// Standard error, which takes the bar away while it is written to.
pub(super) struct AboveBar;

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stderr().write_all(bytes).map(|()| bytes.len());
        SHOWN.get().map_or_else(write, |bar| bar.suspend(write))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
