//! `murmur run`

use std::{num::NonZeroU64, path::PathBuf};

use anyhow::Result;

use super::{progress::Bar, start::StartArgs};
use crate::{
    measures::LinkDistance,
    session::{
        parse::{ANY, POSITIVE, amount},
        run::{RunOutputs, run},
    },
};

const EXAMPLES: &str = "Examples:
  murmur run vicsek --steps 3000 --metrics order.csv --trajectory run.xyz --every 10
  murmur run reef --steps 100000 --checkpoint reef.ckpt --checkpoint-every 5000
  murmur run --resume reef.ckpt --steps 240 --trajectory reef-%05d.ply
  murmur run mine.toml --init tracks.csv --columns x=POSITION_X,y=POSITION_Y,id=TRACK_ID --frame last --steps 1k";

/// Runs with no window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    start: StartArgs,
    /// How many steps to take; 0 writes the starting state
    #[arg(long, value_name = "N", value_parser = amount::<u64>(ANY))]
    steps: u64,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs (- is standard output; each file gets FILE.provenance.json beside it)")]
struct OutputArgs {
    /// Writes the last state as CSV, or by extension as .parquet, .xyz, .ply or .usda
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes each event as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    events: Option<PathBuf>,
    /// Writes each species' order, speed and spacing as CSV, or as .parquet
    #[arg(long, value_name = "FILE.csv")]
    metrics: Option<PathBuf>,
    /// Adds each species' flocks to the metrics. A flock is joined by gaps under this distance
    #[arg(long = "link", value_name = "D", allow_negative_numbers = true)]
    link_distance: Option<LinkDistance>,
    /// Writes every boid, by extension: .csv, .parquet, .xyz (extended), .usda, or a file a frame such as
    /// flock-%05d.ply
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Writes metrics and trajectory at the steps that are multiples of K [default: 1]
    #[arg(long, value_name = "K", value_parser = amount::<NonZeroU64>(POSITIVE))]
    every: Option<NonZeroU64>,
    /// Lets the trajectory's positions run on across the edges of a wrapping world
    #[arg(long, requires = "trajectory")]
    unwrap: bool,
    /// Saves the run for --resume, however it ends
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Also saves it at the steps that are multiples of K
    #[arg(long, value_name = "K", requires = "checkpoint", value_parser = amount::<NonZeroU64>(POSITIVE))]
    checkpoint_every: Option<NonZeroU64>,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let OutputArgs { out, events, metrics, link_distance, trajectory, every, unwrap, checkpoint, checkpoint_every } =
            self.outputs;
        let wanted =
            RunOutputs { out, events, metrics, link_distance, trajectory, every, unwrap, checkpoint, checkpoint_every };
        let bar = Bar("steps");
        let (simulation, is_cut_short) = run(&self.start.options(), self.steps, &wanted, || self.start.gpu(), &bar)?;
        bar.conclude(&simulation, is_cut_short)
    }
}
