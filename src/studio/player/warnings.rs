//! The warnings about the open run, kept up to date without waiting for the GPU.

use super::arrived;
use crate::{GpuError, Readback, Simulation, Warning, WarningKind, simulation::Evidence};

/// Looking for them reads every boid, so it is done once in this many steps, and when the boids change.
const STEPS_PER_LOOK: u64 = 60;

#[derive(Debug, Default)]
pub(crate) struct LiveWarnings {
    /// About the input that was opened.
    pub given: Vec<Warning>,
    found: Vec<Warning>,
    dismissed: Vec<Warning>,
    evidence: Option<Evidence>,
    asked: Option<Readback<Evidence>>,
    next_look: u64,
}

impl LiveWarnings {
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

    /// Discards the measurements so far. Call it when the boids have changed.
    pub fn look_again(&mut self) {
        (self.evidence, self.asked, self.next_look) = (None, None, 0);
    }

    /// Recomputes the warnings for new settings from the last measurements, without reading from the GPU.
    pub fn judge_again(&mut self, simulation: &Simulation) {
        let Some(found) = self.evidence.as_ref().map(|evidence| simulation.judge(evidence)) else { return };
        let is_new = |warning: &&Warning| warning.kind != WarningKind::Sampled && !is_among(warning, &self.found);
        found.iter().filter(is_new).for_each(|warning| log::warn!("{warning}"));
        self.found = found;
    }

    pub fn update(&mut self, simulation: &Simulation) -> Result<(), GpuError> {
        if let Some(evidence) = arrived(&mut self.asked)? {
            self.evidence = Some(evidence);
            self.judge_again(simulation);
        }
        if self.asked.is_none() && simulation.step_count() >= self.next_look {
            (self.asked, self.next_look) =
                (Some(simulation.read_evidence(|evidence| evidence)), simulation.step_count() + STEPS_PER_LOOK);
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
