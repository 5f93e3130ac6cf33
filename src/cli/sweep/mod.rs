//! `murmur sweep`

mod axis;
mod plan;
mod table;

use std::{io::IsTerminal, num::NonZeroU64, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{failure::bad_input, flock::Flock, progress::Progress};
use crate::{
    Gpu, Scenario, Simulation, max_boids,
    output::{Ledger, Provenance},
    scenario::suggestion,
    simulation::{Spacing, require_at_most},
};
use axis::Axis;
use plan::{Plan, Shard};
use table::Summary;

const MAX_RUNS: u64 = 1_000_000;

const EXAMPLES: &str = "Examples:
  murmur sweep vicsek --vary species.boid.noise=0:300:20 --seeds 10 --steps 3000 --burn-in 1000 --out sweep.csv
  murmur sweep mill --vary count=1k,4k --vary world.edges=wrap,bounce --steps 2000 --shard 1/4 --out part-1.csv";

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
    #[arg(long, value_name = "N", default_value = "1")]
    seeds: NonZeroU64,
    /// How many steps each run takes, the burn-in included
    #[arg(long, value_name = "N")]
    steps: u64,
    /// How many steps pass before measuring starts
    #[arg(long, value_name = "N", default_value_t = 0)]
    burn_in: u64,
    /// Measures the last step and every Kth before it
    #[arg(long, value_name = "K", default_value = "10")]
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
        let most_boids = check_runs(&plan, &species)?;
        let gpu = self.flock.gpu()?;
        require_at_most("boids", most_boids, max_boids(&gpu.device().limits()).into())?;

        let (runs, header) = (self.shard.runs(&plan), table::header(&plan)?);
        let (provenance, fingerprint) = self.describe(&gpu, &plan, &species)?;
        let starts = [header.clone()].into_iter().chain(runs.iter().map_while(|&run| table::label(&plan, run).ok()));
        let (mut ledger, lines) =
            Ledger::open(&self.out, fingerprint, starts).map_err(|error| bad_input(format!("{error:#}")))?;
        let mut done = lines.saturating_sub(1);
        if lines == 0 {
            ledger.add(&header)?;
        } else {
            log::info!("{done} of {} runs were done before", runs.len());
        }

        let progress = Progress::new(self.steps.saturating_mul((runs.len() - done) as u64), "steps")?;
        let (started, done_before, mut runs_sampled) = (Instant::now(), done, 0);
        for &run in &runs[done..] {
            let mut simulation = plan.start(run)?.simulation(&gpu)?;
            let Some(summary) = self.measure(&mut simulation, &species, &progress)? else { break };
            ledger.add(&(table::label(&plan, run)? + &summary.cells(&species)))?;
            (done, runs_sampled) = (done + 1, runs_sampled + u32::from(summary.sampled > 0));
            // A job's log shows no bar.
            if !std::io::stderr().is_terminal() {
                log::info!("{done}/{} runs", runs.len());
            }
        }
        drop(progress);
        ledger.finish(provenance.with("runs", runs.len()).with("runs_done", done))?;

        log::info!("{} runs in {:.2?} on {}", done - done_before, started.elapsed(), gpu.description());
        if runs_sampled > 0 {
            log::warn!("crowds were sampled in {runs_sampled} of them; --set neighbour_budget=0 is always exact");
        }
        ensure!(
            done == runs.len(),
            "interrupted after {done} of {} runs; the same call goes on from there",
            runs.len()
        );
        Ok(())
    }

    /// `None` if it was interrupted.
    fn measure(&self, simulation: &mut Simulation, species: &str, progress: &Progress) -> Result<Option<Summary>> {
        let index = species_index(simulation.scenario(), species)?;
        progress.run(simulation, self.burn_in, |_| Ok(()))?;
        let before = simulation.read_status().wait()?;
        let (mut spacing, mut summary) = (Spacing::new(simulation)?, Summary::default());
        while simulation.step_count() < self.steps {
            let until_due = (self.steps - simulation.step_count() - 1) % self.every + 1;
            progress.run(simulation, until_due, |_| Ok(()))?;
            if progress.is_interrupted() {
                return Ok(None);
            }
            let (metrics, distances) = (simulation.read_metrics(), spacing.measure(simulation)?);
            summary.add(metrics.wait()?[index], distances[index]);
        }
        let after = simulation.read_status().wait()?;
        summary.sampled = after.most_sampled.max(spacing.most_sampled()?);
        summary.worms_eaten = after.worms_eaten - before.worms_eaten;
        summary.catches = after.catches - before.catches;
        Ok(Some(summary))
    }

    /// The provenance, and a fingerprint of all that the rows depend on.
    fn describe(&self, gpu: &Gpu, plan: &Plan, species: &str) -> Result<(Provenance, String)> {
        let (base, count) = plan.base();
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
        if let Some(state) = plan.start(0)?.state {
            state.write_csv(base, &mut all)?;
        }
        Ok((Provenance::new(gpu, base).with("sweep", sweep), format!("{:08x}", crc32fast::hash(&all))))
    }
}

/// In the last run, since counts that are varied tend to start from few or none.
fn largest_species(plan: &Plan) -> Result<String> {
    let scenario = plan.scenario(plan.runs - 1)?;
    Ok(scenario.species.keys()[scenario.largest_species()].clone())
}

/// Refuses a bad value now and not hours later. Gives the most boids in any run.
fn check_runs(plan: &Plan, species: &str) -> Result<u64> {
    (0..plan.runs).step_by(plan.seeds as usize).try_fold(0, |most, run| {
        let scenario = plan.scenario(run)?;
        species_index(&scenario, species)?;
        Ok(scenario.total_count().max(most))
    })
}

fn species_index(scenario: &Scenario, name: &str) -> Result<usize> {
    let hint = || suggestion(name, scenario.species.keys().map(String::as_str));
    scenario.species.get_index_of(name).ok_or_else(|| bad_input(format!("unknown species `{name}`; {}", hint())))
}
