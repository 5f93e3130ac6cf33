//! `murmur sweep`

mod axis;
mod plan;
mod shard;
mod study;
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
};
use crate::{
    Gpu, Sampling, Warning, WarningKind,
    measures::LinkDistance,
    output::{Provenance, ResumableTable},
    state::Checkpoint,
};
use shard::Shard;
pub(super) use {axis::Axis, plan::Plan, study::Study};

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
    /// Also measures its flocks, which are joined by gaps under this distance
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    link: Option<LinkDistance>,
    /// Does only the Kth of N shares of the runs, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Writes a CSV row for each run (- is standard output). The same call goes on where it was stopped
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    out: PathBuf,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let sampling = Sampling { link_distance: self.link, ..Sampling::new(self.steps, self.burn_in, self.every) };
        let study =
            Study::new(Plan::new(&self.flock, self.vary.clone(), self.seeds.get())?, self.species.clone(), sampling)?;
        let plan = &study.plan;
        let mut outputs = Outputs::new(&self.flock, &plan.base);
        outputs.claim("--out", &self.out, Content::Sweep)?;
        let (gpu, first, runs) = (self.flock.gpu()?, plan.start(0)?, self.shard.runs(plan));
        study.check_runs(&gpu)?;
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

        let (provenance, fingerprint) = self.describe(&gpu, plan, first, &study.species)?;
        let (mut rows, done_before) = self.open_table(&study, &runs, fingerprint)?;
        let progress = Progress::new(self.steps.saturating_mul((runs.len() - done_before) as u64), "steps")?;
        let (started, mut done) = (Instant::now(), done_before);
        let outcome = study.measure(&gpu, &runs[done..], &progress, |run, summary| {
            rows.add(&table::row(&study, run, &summary))?;
            done += 1;
            progress
                .aside(|| summary.warnings.into_iter().for_each(|warning| study.warn_of_run(warnings, warning, run)));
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

    /// Opens the table, and returns how many of `runs` it already holds.
    fn open_table(&self, study: &Study, runs: &[u64], fingerprint: String) -> Result<(ResumableTable, usize)> {
        let header = table::header(study);
        let starts = [header.clone()].into_iter().chain(runs.iter().map(|&run| table::label(&study.plan, run)));
        let (mut rows, lines) =
            ResumableTable::open(&self.out, fingerprint, starts).map_err(|error| bad_input(format!("{error:#}")))?;
        match lines {
            0 => rows.add(&header)?,
            _ => log::info!("{} of {} runs were done before", lines - 1, runs.len()),
        }
        Ok((rows, lines.saturating_sub(1)))
    }

    /// The provenance, and a fingerprint of all that the rows depend on.
    fn describe(&self, gpu: &Gpu, plan: &Plan, first: Start, species: &str) -> Result<(Provenance, String)> {
        let (base, count) = (&plan.base.scenario, self.flock.count);
        let vary: serde_json::Map<_, _> =
            plan.axes.iter().map(|axis| (axis.key.to_string(), json!(axis.values))).collect();
        let mut sweep = json!({
            "vary": vary,
            "count": count,
            "seeds": self.seeds,
            "steps": self.steps,
            "burn_in": self.burn_in,
            "every": self.every,
            "species": species,
            "shard": [self.shard.number, self.shard.of],
        });
        self.link.into_iter().for_each(|link| sweep["link"] = json!(link));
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
