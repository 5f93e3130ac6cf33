//! Steps the runs of a sweep, and measures one species in each.

use super::{Varied, runs::SweepRuns};
use crate::{
    Gpu, Sampling, Summary, Warning,
    measures::{Gauge, Tabulated},
    options::OptionNames,
    output::WarningLog,
    scenario::suggestion,
    session::{
        Headway, Result, Results, SessionError, StartOptions, StartingPoint, Watcher, bad_input, results::value,
    },
    simulation::{check_fits, check_worms_fit, ensemble_boids},
    state::Cell,
};

/// How many consecutive runs are looked at for some that can be stepped together.
const RUNS_AT_ONCE: usize = 512;

pub struct Sweep {
    pub(super) runs: SweepRuns,
    pub(super) species: String,
    pub(super) sampling: Sampling,
    gauge: Gauge,
}

impl Sweep {
    /// With no `species` it is the largest in the last run, since varied counts tend to start from few or none.
    pub fn new(
        options: &StartOptions,
        axes: Vec<Varied>,
        seeds: u64,
        species: Option<String>,
        sampling: Sampling,
    ) -> Result<Self> {
        let runs = SweepRuns::new(options, axes, seeds)?;
        if sampling.burn_in >= sampling.steps {
            let (OptionNames { steps, burn_in, .. }, all, first) = (options.names, sampling.steps, sampling.burn_in);
            return Err(bad_input(format!("{steps} {all} leaves nothing to measure after {burn_in} {first}")));
        }
        let largest = || runs.scenario(runs.total - 1).map(|last| last.species.keys()[last.largest_species()].clone());
        let gauge = Gauge::new(Tabulated::Sweep, &runs.measured, sampling.link_distance);
        Ok(Self { species: species.map_or_else(largest, Ok)?, runs, sampling, gauge })
    }

    /// A row for each run. After a stop it gives those that are finished.
    pub fn results(&self, gpu: &Gpu, watcher: &dyn Watcher) -> Result<Results> {
        let (mut results, mut warnings) = (Results::new(self.columns()), WarningLog::default());
        self.check(gpu, &mut warnings)?;
        let headway = Headway::new(self.sampling.steps.saturating_mul(self.runs.total), watcher)?;
        let outcome = self.measure(gpu, &Vec::from_iter(0..self.runs.total), &headway, |run, summary| {
            results.add(self.runs.labels(run).chain(self.measures(&summary).map(value)));
            self.warn_of_run(&mut warnings, summary.warnings, run);
            Ok(())
        });
        // The caller may exit after a stop, and must not unload a driver that is still at work.
        outcome.and(gpu.wait().map_err(Into::into))?;
        Ok(Results { warnings: warnings.all().to_vec(), ..results })
    }

    pub(super) fn columns(&self) -> Vec<String> {
        let keys = self.runs.axes.iter().filter(|axis| !axis.is_seed()).map(|axis| axis.key.to_string());
        let labels = ["run".to_owned()].into_iter().chain(keys).chain(["seed", "species"].map(str::to_owned));
        labels.chain(self.gauge.measures.iter().map(|measure| measure.name.clone())).collect()
    }

    /// The rest of a run's row, after [`SweepRuns::labels`].
    pub(super) fn measures(&self, summary: &Summary) -> impl Iterator<Item = Cell<'_>> {
        let cells = self.gauge.measures.iter().map(|own| own.cell(summary.measures.get(&own.name).copied().flatten()));
        [Cell::Text(&self.species)].into_iter().chain(cells)
    }

    /// Refuses a bad value now and not hours later. Warns of the options, and gives the first run's start.
    pub(super) fn check(&self, gpu: &Gpu, warnings: &mut WarningLog) -> Result<StartingPoint> {
        let first = self.runs.start(0)?;
        for run in (0..self.runs.total).step_by(self.runs.seeds as usize) {
            let (scenario, name) = (self.runs.scenario(run)?, &self.species);
            if !scenario.species.contains_key(name) {
                let hint = suggestion(name, scenario.species.keys().map(String::as_str));
                return Err(bad_input(format!("unknown species `{name}`; {hint}")));
            }
            check_fits(gpu, &scenario)?;
            check_worms_fit(gpu, &scenario, self.sampling.steps)?;
        }
        warnings.extend(self.runs.warnings(&first)?.into_iter().chain(first.warnings.iter().cloned()));
        Ok(first)
    }

    /// Hands `report` each run's summary, in order, until a stop is asked for.
    pub(super) fn measure(
        &self,
        gpu: &Gpu,
        mut runs: &[u64],
        headway: &Headway,
        mut report: impl FnMut(u64, Summary) -> Result<()>,
    ) -> Result<()> {
        let mut most_runs = RUNS_AT_ONCE;
        while !runs.is_empty() && !headway.is_stopping() {
            let starts = self.runs.starts(&runs[..most_runs.min(runs.len())], ensemble_boids(gpu))?;
            let summaries = Summary::of_runs_by(gpu, &starts, &self.species, self.sampling, |simulation, steps| {
                headway.run(simulation, steps, |_| Ok(()))?;
                if headway.is_stopping() { Err(SessionError::Stopped) } else { Ok(()) }
            });
            match summaries {
                Ok(summaries) => {
                    runs.iter().zip(summaries).try_for_each(|(&run, summary)| report(run, summary))?;
                    runs = &runs[starts.len()..];
                }
                Err(SessionError::Stopped) => break,
                // The runs before the one that fails still get their rows.
                Err(_) if starts.len() > 1 => most_runs = starts.len() / 2,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Adds a warning only for the first run that raises it, or a thousand seeds would give a thousand lines.
    pub(super) fn warn_of_run(&self, log: &mut WarningLog, warnings: Vec<Warning>, run: u64) {
        let values =
            if self.runs.axes.is_empty() { String::new() } else { format!(", with {}", self.runs.describe(run)) };
        for mut warning in warnings {
            if !log.has(&warning) {
                warning.message += &format!(" (first in run {run}{values})");
                log.add(warning);
            }
        }
    }
}
