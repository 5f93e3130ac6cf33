//! Collects the warnings of some work: each is logged once, and kept for the provenance.

use crate::{GpuError, Simulation, Warning, WarningKind, warning::keep_latest};

#[derive(Default)]
pub(crate) struct WarningLog(Vec<Warning>);

impl WarningLog {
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

    /// Says that `option` has no effect, and `why`.
    pub fn idle(&mut self, option: &str, why: &str) {
        self.add(Warning::new(WarningKind::Ignored, option, format!("it has no effect {why}")));
    }

    /// Adds the simulation's warnings. Call it after the steps, and also before, so that a long run warns early.
    pub fn ask(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        self.extend(simulation.read_warnings().wait()?);
        Ok(())
    }

    pub fn all(&self) -> &[Warning] {
        &self.0
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(Warning::to_string).collect()
    }
}

impl Extend<Warning> for WarningLog {
    fn extend<All: IntoIterator<Item = Warning>>(&mut self, warnings: All) {
        warnings.into_iter().for_each(|warning| self.add(warning));
    }
}
