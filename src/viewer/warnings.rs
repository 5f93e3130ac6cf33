//! The doubts about the run that is open, kept up to date without waiting for the GPU.

use crate::{GpuError, Readback, Simulation, Warning, WarningKind};

/// Looking for them reads every boid, so it is done once in this many steps, and after a change.
const STEPS_PER_LOOK: u64 = 60;

#[derive(Debug, Default)]
pub(super) struct Warnings {
    /// About the input that was opened.
    pub given: Vec<Warning>,
    found: Vec<Warning>,
    dismissed: Vec<Warning>,
    asked: Option<Readback<Vec<Warning>>>,
    next_look: u64,
}

impl Warnings {
    pub fn new(given: Vec<Warning>) -> Self {
        given.iter().for_each(|warning| log::warn!("{warning}"));
        Self { given, ..Self::default() }
    }

    /// Sampling is left out, since the panel has its count all the time.
    pub fn shown(&self) -> impl Iterator<Item = &Warning> {
        let all = self.given.iter().chain(&self.found);
        all.filter(|warning| warning.kind != WarningKind::Sampled && !is_among(warning, &self.dismissed))
    }

    pub fn dismiss(&mut self) {
        self.dismissed = self.given.iter().chain(&self.found).cloned().collect();
    }

    pub fn look_again(&mut self) {
        self.next_look = 0;
    }

    pub fn update(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        if let Some(found) = self.asked.as_mut().map(Readback::poll).transpose()?.flatten() {
            let is_new = |warning: &&Warning| warning.kind != WarningKind::Sampled && !is_among(warning, &self.found);
            found.iter().filter(is_new).for_each(|warning| log::warn!("{warning}"));
            (self.found, self.asked) = (found, None);
        }
        if self.asked.is_none() && simulation.step_count() >= self.next_look {
            (self.asked, self.next_look) = (Some(simulation.read_warnings()), simulation.step_count() + STEPS_PER_LOOK);
        }
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        self.asked.is_some()
    }
}

fn is_among(warning: &Warning, others: &[Warning]) -> bool {
    others.iter().any(|other| other.repeats(warning))
}
