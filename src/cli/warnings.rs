//! Collects a command's warnings: each is printed once, and kept for the provenance.

use anyhow::Result;

use crate::{Simulation, Warning, WarningKind, warning::keep_latest};

#[derive(Default)]
pub(super) struct Warnings(Vec<Warning>);

impl Warnings {
    /// One that repeats an earlier one only brings its figures up to date.
    pub fn add(&mut self, warning: Warning) {
        if !self.has(&warning) {
            log::warn!("{warning}");
        }
        keep_latest(&mut self.0, [warning]);
    }

    pub fn has(&self, warning: &Warning) -> bool {
        self.0.iter().any(|earlier| earlier.repeats(warning))
    }

    /// Says that `flag` has no effect, and `why`.
    pub fn idle(&mut self, flag: &str, why: &str) {
        self.add(Warning::new(WarningKind::Ignored, flag, format!("it has no effect {why}")));
    }

    /// Adds the simulation's warnings. Call it after the steps, and also before, so that a long run warns early.
    pub fn ask(&mut self, simulation: &Simulation) -> Result<()> {
        self.extend(simulation.read_warnings().wait()?);
        Ok(())
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(Warning::to_string).collect()
    }
}

impl Extend<Warning> for Warnings {
    fn extend<All: IntoIterator<Item = Warning>>(&mut self, warnings: All) {
        warnings.into_iter().for_each(|warning| self.add(warning));
    }
}
