//! Steps the runs of a sweep, and measures one species in each.

use std::ops::Range;

use super::{Sweep, Varied, runs::SweepRuns};
use crate::{
    Gpu, Sampling, Scenario, Summary, Warning,
    options::OptionNames,
    output::WarningLog,
    scenario::suggestion,
    session::{
        Binning, Headway, Result, Results, SessionError, StartOptions, StartingPoint, Watcher, bad_input,
        results::value,
    },
    simulation::{check_fits, check_worms_fit, ensemble_boids},
    state::Wrap,
};

/// How many consecutive runs are looked at for some that can be stepped together.
const RUNS_AT_ONCE: u64 = 512;
/// Their rows are held until all of them have ended.
const MOST_ROWS_HELD: u64 = 1 << 22;
/// A sweep that is handed to other machines is cut into at least this many batches, if it has the runs.
const FEWEST_BATCHES: u64 = 32;
const BOIDS_OF_A_BATCH: u64 = 1 << 19;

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
        Ok(Self { species: species.map_or_else(largest, Ok)?, runs, sampling })
    }

    /// Adds the table of every measured step, or that of pairs.
    pub fn with_tables(mut self, series: bool, pairs: Option<Binning>) -> Result<Self> {
        let world = self.runs.scenario(0)?.world;
        let bins =
            pairs.map(|binning| binning.bins(Wrap::of(&world), || world.size.to_dvec3().length())).transpose()?;
        self.sampling = Sampling { keeps_series: series, bins, ..self.sampling };
        if self.rows_of_a_run() > MOST_ROWS_HELD {
            let OptionNames { series, every, .. } = self.runs.options.names;
            return Err(bad_input(format!(
                "{series} would have over {MOST_ROWS_HELD} rows for one run; raise {every}"
            )));
        }
        Ok(self)
    }

    /// Cuts the runs into ranges that other machines can take. It checks all that needs no GPU.
    pub fn batches(&self) -> Result<Vec<Range<u64>>> {
        let (most, mut batches, mut boids) = (self.runs.total.div_ceil(FEWEST_BATCHES).min(RUNS_AT_ONCE), vec![], 0);
        for first in (0..self.runs.total).step_by(self.runs.seeds as usize) {
            let count = self.checked_scenario(first)?.total_count();
            for run in first..first + self.runs.seeds {
                boids += count;
                match batches.last_mut() {
                    Some(Range { start, end }) if run - *start < most && boids <= BOIDS_OF_A_BATCH => *end += 1,
                    _ => {
                        batches.push(run..run + 1);
                        boids = count;
                    }
                }
            }
        }
        Ok(batches)
    }

    /// Its tables, for all runs or for one batch. The first has the warnings. After a stop it gives the finished runs.
    pub fn results(&self, gpu: &Gpu, batch: Option<Range<u64>>, watcher: &dyn Watcher) -> Result<Vec<Results>> {
        let runs = Vec::from_iter(batch.unwrap_or(0..self.runs.total).take_while(|&run| run < self.runs.total));
        let (tables, mut warnings) = (self.tables(), WarningLog::default());
        let mut results: Vec<_> = tables.iter().map(|&table| Results::new(self.columns(table))).collect();
        self.check(gpu, &runs, &mut warnings)?;
        let headway = Headway::new(self.sampling.steps.saturating_mul(runs.len() as u64), watcher)?;
        let outcome = self.measure(gpu, &runs, &headway, |run, scenario, summary| {
            let labels = Vec::from_iter(self.runs.labels(run));
            for (&table, results) in tables.iter().zip(&mut results) {
                self.rows(table, scenario, &summary, |row| {
                    results.add(labels.iter().cloned().chain(row.into_iter().map(value)))
                });
            }
            self.warn_of_run(&mut warnings, summary.warnings, run);
            Ok(())
        });
        // The caller may exit after a stop, and must not unload a driver that is still at work.
        outcome.and(gpu.wait().map_err(Into::into))?;
        results[0].warnings = warnings.all().to_vec();
        Ok(results)
    }

    /// Refuses a bad value in `runs` now and not hours later. Warns of the options, and gives the start of run 0.
    pub(super) fn check(&self, gpu: &Gpu, runs: &[u64], warnings: &mut WarningLog) -> Result<StartingPoint> {
        let first = self.runs.start(0)?;
        for replicates in runs.chunk_by(|one, next| one / self.runs.seeds == next / self.runs.seeds) {
            let scenario = self.checked_scenario(replicates[0])?;
            check_fits(gpu, &scenario)?;
            check_worms_fit(gpu, &scenario, self.sampling.steps)?;
        }
        warnings.extend(self.runs.warnings(&first)?.into_iter().chain(first.warnings.iter().cloned()));
        Ok(first)
    }

    fn checked_scenario(&self, run: u64) -> Result<Scenario> {
        let (scenario, name) = (self.runs.scenario(run)?, &self.species);
        if !scenario.species.contains_key(name) {
            let hint = suggestion(name, scenario.species.keys().map(String::as_str));
            return Err(bad_input(format!("unknown species `{name}`; {hint}")));
        }
        Ok(scenario)
    }

    fn rows_of_a_run(&self) -> u64 {
        self.tables()
            .into_iter()
            .map(|table| self.row_count(table, &self.runs.base.scenario))
            .fold(0, u64::saturating_add)
    }

    /// Hands `report` each run's scenario and summary, in order, until a stop is asked for.
    pub(super) fn measure(
        &self,
        gpu: &Gpu,
        mut runs: &[u64],
        headway: &Headway,
        mut report: impl FnMut(u64, &Scenario, Summary) -> Result<()>,
    ) -> Result<()> {
        let mut most_runs = (MOST_ROWS_HELD / self.rows_of_a_run()).clamp(1, RUNS_AT_ONCE) as usize;
        while !runs.is_empty() && !headway.is_stopping() {
            let starts = self.runs.starts(&runs[..most_runs.min(runs.len())], ensemble_boids(gpu))?;
            let summaries = Summary::of_runs_by(gpu, &starts, &self.species, self.sampling, |simulation, steps| {
                headway.run(simulation, steps, |_| Ok(()))?;
                if headway.is_stopping() { Err(SessionError::Stopped) } else { Ok(()) }
            });
            match summaries {
                Ok(summaries) => {
                    let mut all = runs.iter().zip(&starts).zip(summaries);
                    all.try_for_each(|((&run, (scenario, _)), summary)| report(run, scenario, summary))?;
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
