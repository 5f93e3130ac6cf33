//! `murmur sweep`

mod axis;
mod plan;
mod table;

use std::{io::IsTerminal, num::NonZeroU64, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{
    amount::{ANY, POSITIVE, amount},
    failure::bad_input,
    flock::{Flock, Start},
    outputs::{Content, Outputs},
    progress::Progress,
    signals,
    warnings::Warnings,
};
use crate::{
    Gpu, Sampling, Scenario, Summary, Warning, WarningKind,
    output::{Provenance, ResumableTable},
    scenario::suggestion,
    simulation::{check_fits, check_worms_fit, ensemble_boids},
    state::Checkpoint,
};
use axis::Axis;
use plan::{Plan, Shard};

const MAX_RUNS: u64 = 1_000_000;
/// How many consecutive runs are looked at for some that can be stepped together.
const RUNS_AT_ONCE: usize = 512;

const EXAMPLES: &str = "Examples:
  murmur sweep vicsek --vary species.boid.noise=0:300:20 --seeds 10 --steps 3000 --burn-in 1000 --out sweep.csv
  murmur sweep mill --vary count=1k,4k --vary world.edges=wrap,bounce --steps 2000 --shard 1/4 --out part-1.csv";

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

/// Runs every combination of some settings, into one table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Sweep {
    #[command(flatten)]
    flock: Flock,
    /// A key, or `count`, with start:stop:step (stop included) or a list a,b,c. It can be repeated
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<Axis>,
    /// Runs each combination with this many seeds, from the scenario's on
    #[arg(long, value_name = "N", default_value = "1", value_parser = amount::<NonZeroU64>(POSITIVE))]
    seeds: NonZeroU64,
    /// How many steps each run takes, the burn-in included
    #[arg(long, value_name = "N", value_parser = amount::<u64>(ANY))]
    steps: u64,
    /// How many steps pass before measuring starts
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = amount::<u64>(ANY))]
    burn_in: u64,
    /// Measures the last step and every Kth before it
    #[arg(long, value_name = "K", default_value = "10", value_parser = amount::<NonZeroU64>(POSITIVE))]
    every: NonZeroU64,
    /// The species to measure [default: the largest]
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
    /// Does only the Kth of N shares of the runs, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Writes a CSV row for each run (- is standard output). The same call goes on where it was stopped
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    out: PathBuf,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        if self.burn_in >= self.steps {
            let (steps, burn_in) = (self.steps, self.burn_in);
            return Err(bad_input(format!("--steps {steps} leaves nothing to measure after --burn-in {burn_in}")));
        }
        let plan = Plan::new(&self.flock, self.vary.clone(), self.seeds.get())?;
        let species = self.species.clone().map_or_else(|| largest_species(&plan), Ok)?;
        let mut outputs = Outputs::new(&self.flock, &plan.base);
        outputs.claim("--out", &self.out, Content::Sweep)?;
        let (gpu, first, runs) = (self.flock.gpu()?, plan.start(0)?, self.shard.runs(&plan));
        self.check_runs(&plan, &species, &gpu)?;
        outputs.prepare_for_signals()?;
        let warnings = &mut outputs.warnings;
        warnings.extend(plan.warnings(&first)?.into_iter().chain(first.warnings.iter().cloned()));
        if runs.is_empty() {
            warnings.add(Warning::new(
                WarningKind::Ignored,
                "--shard",
                format!("it has none of the {} runs", plan.runs),
            ));
        }

        let (provenance, fingerprint) = self.describe(&gpu, &plan, first, &species)?;
        let (mut rows, done_before) = self.open_table(&plan, &runs, fingerprint)?;
        let progress = Progress::new(self.steps.saturating_mul((runs.len() - done_before) as u64), "steps")?;
        let (started, mut done) = (Instant::now(), done_before);
        let outcome = self.measure(&gpu, &plan, &runs[done..], &species, &progress, |run, summary| {
            rows.add(&(table::label(&plan, run)? + &table::measures(&plan, &species, &summary)))?;
            done += 1;
            progress
                .aside(|| summary.warnings.into_iter().for_each(|warning| warn_of_run(warnings, warning, &plan, run)));
            // A job's log shows no bar.
            if !std::io::stderr().is_terminal() {
                log::info!("{done}/{} runs", runs.len());
            }
            Ok(())
        });
        drop(progress);

        // Keep the warnings of the rows that an earlier call finished.
        let mut texts: Vec<String> =
            rows.earlier_provenance().and_then(|saved| saved.get("warnings")).unwrap_or_default();
        let fresh = warnings.texts();
        texts.retain(|text| !fresh.contains(text));
        texts.iter().for_each(|text| log::warn!("{text}"));
        let is_whole = done == runs.len();
        let provenance = provenance.with("runs", runs.len()).with("runs_done", done).with("finished", is_whole);
        outcome.and(rows.finish(provenance.with("warnings", [texts, fresh].concat()), is_whole))?;
        log::info!("{} runs in {:.2?} on {}", done - done_before, started.elapsed(), gpu.description());
        ensure!(is_whole, "interrupted after {done} of {} runs; the same call goes on from there", runs.len());
        Ok(())
    }

    /// Refuses a bad value now and not hours later.
    fn check_runs(&self, plan: &Plan, species: &str, gpu: &Gpu) -> Result<()> {
        (0..plan.runs).step_by(plan.seeds as usize).try_for_each(|run| {
            let scenario = plan.scenario(run)?;
            species_index(&scenario, species)?;
            check_fits(gpu, &scenario)?;
            Ok(check_worms_fit(gpu, &scenario, self.steps)?)
        })
    }

    /// Opens the table, and returns how many of `runs` it already holds.
    fn open_table(&self, plan: &Plan, runs: &[u64], fingerprint: String) -> Result<(ResumableTable, usize)> {
        let header = table::header(plan)?;
        let starts = [header.clone()].into_iter().chain(runs.iter().map_while(|&run| table::label(plan, run).ok()));
        let (mut rows, lines) =
            ResumableTable::open(&self.out, fingerprint, starts).map_err(|error| bad_input(format!("{error:#}")))?;
        match lines {
            0 => rows.add(&header)?,
            _ => log::info!("{} of {} runs were done before", lines - 1, runs.len()),
        }
        Ok((rows, lines.saturating_sub(1)))
    }

    /// Hands `report` each run's summary, in order, until a signal comes.
    fn measure(
        &self,
        gpu: &Gpu,
        plan: &Plan,
        mut runs: &[u64],
        species: &str,
        progress: &Progress,
        mut report: impl FnMut(u64, Summary) -> Result<()>,
    ) -> Result<()> {
        let (sampling, mut most_runs) = (Sampling::new(self.steps, self.burn_in, self.every), RUNS_AT_ONCE);
        while !runs.is_empty() && !signals::is_stopping() {
            let starts = plan.starts(&runs[..most_runs.min(runs.len())], ensemble_boids(gpu))?;
            let summaries = Summary::of_runs_by(gpu, &starts, species, sampling, |simulation, steps| {
                progress.run(simulation, steps, |_| Ok(()))?;
                if signals::is_stopping() { Err(anyhow::Error::from(Interrupted)) } else { Ok(()) }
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

    /// The provenance, and a fingerprint of all that the rows depend on.
    fn describe(&self, gpu: &Gpu, plan: &Plan, first: Start, species: &str) -> Result<(Provenance, String)> {
        let (base, count) = (&plan.base.scenario, self.flock.count);
        let vary: serde_json::Map<_, _> =
            plan.axes.iter().map(|axis| (axis.key.to_string(), json!(axis.values))).collect();
        let sweep = json!({
            "vary": vary,
            "count": count,
            "seeds": self.seeds,
            "steps": self.steps,
            "burn_in": self.burn_in,
            "every": self.every,
            "species": species,
            "shard": [self.shard.number, self.shard.of],
        });
        let mut all =
            format!("{}{}{}{sweep}", env!("CARGO_PKG_VERSION"), gpu.description(), base.to_toml()).into_bytes();
        for file in plan.base.files.iter().filter(|file| file.is_file()) {
            all.extend(std::fs::read(file)?);
        }
        if plan.is_scaled() {
            all.extend(first.scenario.to_toml().bytes());
        }
        match first.state {
            Some(state) if first.resumed.is_some() => Checkpoint::new(first.scenario, state).write(&mut all)?,
            Some(state) => state.write_csv(base, &mut all)?,
            None => {}
        }
        Ok((Provenance::new(gpu, base).with("sweep", sweep), format!("{:08x}", crc32fast::hash(&all))))
    }
}

/// The largest species in the last run, since varied counts tend to start from few or none.
fn largest_species(plan: &Plan) -> Result<String> {
    let scenario = plan.scenario(plan.runs - 1)?;
    Ok(scenario.species.keys()[scenario.largest_species()].clone())
}

/// Adds a warning only for the first run that raises it, or a thousand seeds would give a thousand lines.
fn warn_of_run(warnings: &mut Warnings, mut warning: Warning, plan: &Plan, run: u64) {
    if !warnings.has(&warning) {
        let values = if plan.axes.is_empty() { String::new() } else { format!(", with {}", plan.describe(run)) };
        warning.message += &format!(" (first in run {run}{values})");
        warnings.add(warning);
    }
}

fn species_index(scenario: &Scenario, name: &str) -> Result<usize> {
    let hint = || suggestion(name, scenario.species.keys().map(String::as_str));
    scenario.species.get_index_of(name).ok_or_else(|| bad_input(format!("unknown species `{name}`; {}", hint())))
}
