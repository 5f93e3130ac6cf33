//! Runs a plan, and measures one species in each run.

use anyhow::Result;

use super::Plan;
use crate::output::WarningLog;
use crate::{
    Gpu, Sampling, Summary, Warning,
    cli::{failure::bad_input, progress::Progress},
    measures::{Gauge, Tabulated},
    scenario::suggestion,
    simulation::{check_fits, check_worms_fit, ensemble_boids},
};

/// How many consecutive runs are looked at for some that can be stepped together.
const RUNS_AT_ONCE: usize = 512;

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

pub(in crate::cli) struct Study {
    pub plan: Plan,
    pub species: String,
    pub sampling: Sampling,
    pub gauge: Gauge,
}

impl Study {
    /// With no `species` it is the largest in the last run, since varied counts tend to start from few or none.
    pub fn new(plan: Plan, species: Option<String>, sampling: Sampling) -> Result<Self> {
        let Sampling { steps, burn_in, .. } = sampling;
        if burn_in >= steps {
            return Err(bad_input(format!("--steps {steps} leaves nothing to measure after --burn-in {burn_in}")));
        }
        let largest = || plan.scenario(plan.runs - 1).map(|last| last.species.keys()[last.largest_species()].clone());
        let attributes: Vec<_> = plan.attributes.iter().map(String::as_str).collect();
        let gauge = Gauge::new(Tabulated::Sweep, plan.dimensions, &attributes, sampling.link_distance);
        Ok(Self { species: species.map_or_else(largest, Ok)?, plan, sampling, gauge })
    }

    /// Refuses a bad value now and not hours later.
    pub fn check_runs(&self, gpu: &Gpu) -> Result<()> {
        (0..self.plan.runs).step_by(self.plan.seeds as usize).try_for_each(|run| {
            let (scenario, name) = (self.plan.scenario(run)?, &self.species);
            if !scenario.species.contains_key(name) {
                let hint = suggestion(name, scenario.species.keys().map(String::as_str));
                return Err(bad_input(format!("unknown species `{name}`; {hint}")));
            }
            check_fits(gpu, &scenario)?;
            Ok(check_worms_fit(gpu, &scenario, self.sampling.steps)?)
        })
    }

    /// Hands `report` each run's summary, in order, until a stop is asked for.
    pub fn measure(
        &self,
        gpu: &Gpu,
        mut runs: &[u64],
        progress: &Progress,
        mut report: impl FnMut(u64, Summary) -> Result<()>,
    ) -> Result<()> {
        let mut most_runs = RUNS_AT_ONCE;
        while !runs.is_empty() && !progress.is_stopping() {
            let starts = self.plan.starts(&runs[..most_runs.min(runs.len())], ensemble_boids(gpu))?;
            let summaries = Summary::of_runs_by(gpu, &starts, &self.species, self.sampling, |simulation, steps| {
                progress.run(simulation, steps, |_| Ok(()))?;
                if progress.is_stopping() { Err(anyhow::Error::from(Interrupted)) } else { Ok(()) }
            });
            match summaries {
                Ok(summaries) => {
                    runs.iter().zip(summaries).try_for_each(|(&run, summary)| report(run, summary))?;
                    runs = &runs[starts.len()..];
                }
                Err(error) if error.is::<Interrupted>() => break,
                // The runs before the one that fails still get their rows.
                Err(_) if starts.len() > 1 => most_runs = starts.len() / 2,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Adds a warning only for the first run that raises it, or a thousand seeds would give a thousand lines.
    pub fn warn_of_run(&self, warnings: &mut WarningLog, mut warning: Warning, run: u64) {
        if !warnings.has(&warning) {
            let values =
                if self.plan.axes.is_empty() { String::new() } else { format!(", with {}", self.plan.describe(run)) };
            warning.message += &format!(" (first in run {run}{values})");
            warnings.add(warning);
        }
    }
}
