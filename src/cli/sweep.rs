//! `murmur sweep`

use std::{io::IsTerminal, num::NonZeroU64, path::PathBuf};

use anyhow::{Result, ensure};

use super::{binning::PairArgs, progress::Bar, start::StartArgs};
use crate::{
    Sampling,
    measures::LinkDistance,
    session::{
        RowCounts, Shard, Sweep, SweepFiles, Varied,
        parse::{ANY, POSITIVE, amount},
    },
};

const EXAMPLES: &str = "Examples:
  murmur sweep vicsek --vary species.boid.noise=0:300:20 --seeds 10 --steps 3000 --burn-in 1000 --out sweep.csv --plot sweep.svg
  murmur sweep mill --vary count=1k,4k --vary world.edges=wrap,bounce --steps 2000 --shard 1/4 --out part-1.csv";

/// Runs every combination of some settings, into one table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SweepArgs {
    #[command(flatten)]
    start: StartArgs,
    /// A key, or `count`, with start:stop:step (stop included) or a list a,b,c. It can be repeated
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<Varied>,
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
    #[arg(long = "link", value_name = "D", allow_negative_numbers = true)]
    link_distance: Option<LinkDistance>,
    /// Does only the Kth of N shares of the runs, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Writes a CSV row for each run (- is standard output). The same call goes on where it was stopped
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    out: PathBuf,
    /// Also writes a row of metrics for each run, measured step and species
    #[arg(long, value_name = "FILE.csv")]
    series: Option<PathBuf>,
    #[command(flatten)]
    pairs: PairArgs,
    /// Draws what it has found
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl SweepArgs {
    pub fn run(self) -> Result<()> {
        let sampling =
            Sampling { link_distance: self.link_distance, ..Sampling::new(self.steps, self.burn_in, self.every) };
        let sweep = Sweep::new(&self.start.options(), self.vary, self.seeds.get(), self.species, sampling)?;
        let sweep =
            sweep.with_tables(self.series.is_some(), self.pairs.pairs.as_ref().map(|_| self.pairs.binning()))?;
        let [series, pairs, plot] = [&self.series, &self.pairs.pairs, &self.plot].map(Option::as_deref);
        let after_row = |RowCounts { done, total, .. }| {
            // A job's log shows no bar.
            if !std::io::stderr().is_terminal() {
                log::info!("{done}/{total} runs");
            }
        };
        let bar = Bar("steps");
        let (gpu, RowCounts { total, done, done_before }) = sweep.write(
            SweepFiles { out: &self.out, series, pairs, plot },
            self.shard,
            || self.start.gpu(),
            &bar,
            after_row,
        )?;
        log::info!("{} runs in {:.2?} on {}", done - done_before, bar.finish().1, gpu.description());
        ensure!(done == total, "interrupted after {done} of {total} runs; the same call goes on from there");
        Ok(())
    }
}
