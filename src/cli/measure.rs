//! `murmur measure`

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;

use super::{binning::PairArgs, progress::Bar};
use crate::{
    measures::LinkDistance,
    session::{InputFile, MeasureFiles, MeasureOptions, OptionNames, parse},
    state::{ColumnNames, Wrap},
};

const EXAMPLES: &str = "Examples:
  murmur measure trajectories.csv --fps 25 --link 4 --out order.csv
  murmur measure fish*.csv --out order.csv --pairs pairs.csv --plot fish.svg
  murmur measure boxes.csv --columns x=left+right,y=top+bottom,id=animal --out order.csv";

/// Measures tracked animals, or a run's trajectory, frame by frame. It needs no GPU
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct MeasureArgs {
    /// CSV or Parquet with a row for each individual and frame, or for each frame with x1,y1,x2,y2… (- is standard
    /// input). Several files are one recording, and may each be one individual
    #[arg(required = true)]
    tracks: Vec<PathBuf>,
    /// Writes a row for each frame and species as CSV, or as .parquet (- is standard output)
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    pairs: PairArgs,
    /// Draws what it has found
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Also measures flocks, which are joined by gaps under this distance
    #[arg(long = "link", value_name = "D", allow_negative_numbers = true)]
    link_distance: Option<LinkDistance>,
    /// Frames a second, for a file with no times. Velocities that it lacks are then per second, and not per frame
    #[arg(long, value_name = "RATE", value_parser = parse::frame_rate, allow_negative_numbers = true)]
    fps: Option<f64>,
    /// What the file calls x, y, z, vx, vy, vz, id, species, frame and time, as in x=east,y=north,id=tag
    #[arg(long, value_name = "x=NAME,…")]
    columns: Option<ColumnNames>,
    /// The sides of a box that wraps, with 0 for one that doesn't. A run's own files say this themselves
    #[arg(long, value_name = "X,Y[,Z]")]
    wrap: Option<Wrap>,
    /// Takes the tracks as they are, even if they jump about
    #[arg(long)]
    trust_tracks: bool,
}

impl MeasureArgs {
    pub fn run(self) -> Result<()> {
        let Self { link_distance, fps: frame_rate, columns, wrap, trust_tracks: trusts_tracks, .. } = self;
        let options = MeasureOptions {
            link_distance,
            frame_rate,
            columns,
            wrap,
            trusts_tracks,
            binning: self.pairs.binning(),
            names: &OptionNames::FLAGS,
        };
        let files: Vec<_> = self.tracks.into_iter().map(InputFile::at).collect();
        let outputs = MeasureFiles { out: &self.out, pairs: self.pairs.pairs.as_deref(), plot: self.plot.as_deref() };
        let (recording, [positions, with_velocity], is_cut_short) = options.write(&files, outputs, &Bar("frames"))?;
        let speeds = match self.fps {
            _ if with_velocity == positions => "the file's own",
            Some(_) => "differences per second",
            None if !recording.times().is_empty() => "differences over its times",
            None => "differences per frame, or with --fps per second",
        };
        let (positions, frames, dimensions) =
            (positions as u64, recording.frames().len() as u64, recording.dimensions());
        let noun = if frames == 1 { "frame" } else { "frames" };
        let (positions, frames) = (HumanCount(positions), HumanCount(frames));
        log::info!("{positions} positions in {frames} {noun}, in {dimensions}D; velocities are {speeds}");
        anyhow::ensure!(!is_cut_short, "interrupted; the output is whole as far as it goes");
        Ok(())
    }
}
