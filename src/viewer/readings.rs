//! What comes back from the GPU for the overlay. Nothing here waits for it.

use std::collections::VecDeque;

use crate::{Error, Metrics, Readback, Simulation, Status};

/// The points in a plot.
const HISTORY: usize = 240;
/// Metrics read every boid, so they are taken at most once in this many steps.
const STEPS_PER_SAMPLE: u64 = 10;

/// The largest species at one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub step: u64,
    pub polarisation: f32,
    pub mean_speed: f32,
    pub worms_eaten: u64,
    pub catches: u64,
}

/// Belongs to one run. Dropping it drops the answers on their way, so none reaches a later run.
#[derive(Debug, Default)]
pub(super) struct Readings {
    pub status: Status,
    pub history: VecDeque<Sample>,
    asked_status: Option<Readback<Status>>,
    /// With the step and the species that it is for.
    asked_metrics: Option<(u64, usize, Readback<Vec<Metrics>>)>,
}

impl Readings {
    /// Takes in what has arrived, and asks for what is out of date.
    pub fn update(&mut self, simulation: &Simulation) -> Result<(), Error> {
        if let Some(status) = self.asked_status.as_mut().map(Readback::poll).transpose()?.flatten() {
            (self.status, self.asked_status) = (status, None);
            self.status.check()?;
        }
        if let Some((step, species, asked)) = &mut self.asked_metrics
            && let Some(metrics) = asked.poll()?
        {
            let (Metrics { polarisation, mean_speed, .. }, Status { worms_eaten, catches, .. }) =
                (&metrics[*species], &self.status);
            let sample = Sample {
                step: *step,
                polarisation: *polarisation,
                mean_speed: *mean_speed,
                worms_eaten: *worms_eaten,
                catches: *catches,
            };
            self.history.drain(..(self.history.len() + 1).saturating_sub(HISTORY));
            self.history.push_back(sample);
            self.asked_metrics = None;
        }

        let step = simulation.step_count();
        if self.asked_status.is_none() && self.status.step != step {
            self.asked_status = Some(simulation.read_status());
        }
        if self.asked_metrics.is_none() && self.history.back().is_none_or(|last| step >= last.step + STEPS_PER_SAMPLE) {
            self.asked_metrics = Some((step, simulation.scenario().largest_species(), simulation.read_metrics()));
        }
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        self.asked_status.is_some() || self.asked_metrics.is_some()
    }
}
