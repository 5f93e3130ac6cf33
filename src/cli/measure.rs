//! `murmur measure`

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::HumanCount;

use super::{
    failure::{bad_input, open_input},
    outputs::{Content, Ending, Outputs},
    progress::Progress,
};
use crate::{
    Warning,
    measures::LinkDistance,
    output::{Closed, Provenance, Schema, Survey, TableFile, as_text, extension, quoted},
    scenario::World,
    state::{ColumnNames, Recording, TrackOptions, Wrap},
};

const EXAMPLES: &str = "Examples:
  murmur measure trajectories.csv --fps 25 --link 4 --out order.csv
  murmur measure fish*.csv --out order.csv
  murmur measure boxes.csv --columns x=left+right,y=top+bottom,id=animal --out order.csv";

/// Measures tracked animals, or a run's trajectory, frame by frame. It needs no GPU
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Measure {
    /// CSV or Parquet with a row for each individual and frame, or for each frame with x1,y1,x2,y2… (- is standard
    /// input). Several files are one recording, and may each be one individual
    #[arg(required = true)]
    tracks: Vec<PathBuf>,
    /// Writes a row for each frame and species as CSV, or as .parquet (- is standard output)
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    out: PathBuf,
    /// Also measures flocks, which are joined by gaps under this distance
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    link: Option<LinkDistance>,
    /// Frames a second, for a file with no times. Velocities that it lacks are then per second, and not per frame
    #[arg(long, value_name = "RATE", value_parser = parse_frame_rate, allow_negative_numbers = true)]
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

impl Measure {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::of_recording(&self.tracks);
        outputs.claim("--out", &self.out, Content::Metrics)?;
        let (recording, warnings) = read(&self.tracks, &self.columns.clone().unwrap_or_default())?;
        outputs.warnings.extend(warnings);
        let [positions, with_velocity] = recording.counts();
        let is_parquet = extension(&self.out) == "parquet";
        let written = |name: &String| if is_parquet { name.clone() } else { quoted(&as_text(name)) };
        let names: Vec<_> = recording.species().iter().map(written).collect();
        let options = TrackOptions { frame_rate: self.fps, wrap: self.wrap, trusts_tracks: self.trust_tracks };
        let mut survey = Survey::new(recording, self.link, &options)
            .map_err(|problem| bad_input(format!("{}: {problem}", self.tracks[0].display())))?;

        outputs.prepare_for_signals()?;
        let mut table = TableFile::new(outputs.open(&self.out)?, &Schema::new(&self.out, survey.columns()), None)?;
        let frames = survey.recording.frames().len();
        let progress = Progress::new(frames as u64, "frames")?;
        let outcome = progress
            .each(0..frames)
            .try_for_each(|frame| Ok(survey.rows(frame, &names).iter().try_for_each(|row| table.add(row))?));
        let is_cut_short = progress.is_cut_short();
        drop(progress);

        outputs.warnings.extend(survey.warnings);
        let (ending, closed) = (Ending::of(&outcome, is_cut_short), table.close().map(Closed::File));
        outputs.finish([closed.map_err(Into::into)], outcome, ending, &Provenance::of_call())?;
        let speeds = match self.fps {
            _ if with_velocity == positions => "the file's own",
            Some(_) => "differences per second",
            None if !survey.recording.times().is_empty() => "differences over its times",
            None => "differences per frame, or with --fps per second",
        };
        let (positions, frames, dimensions) = (positions as u64, frames as u64, survey.recording.dimensions());
        let noun = if frames == 1 { "frame" } else { "frames" };
        log::info!(
            "{} positions in {} {noun}, in {dimensions}D; velocities are {speeds}",
            HumanCount(positions),
            HumanCount(frames)
        );
        anyhow::ensure!(!is_cut_short, "interrupted; the output is whole as far as it goes");
        Ok(())
    }
}

pub(super) fn read(paths: &[PathBuf], columns: &ColumnNames) -> Result<(Recording, Vec<Warning>)> {
    let mut unopened = None;
    let files =
        paths.iter().map_while(|path| Some((open_input(path).map_err(|error| unopened = Some(error)).ok()?, &**path)));
    let read = Recording::read_files(files, columns);
    let (mut recording, warnings) = unopened.map_or_else(|| Ok(read?), Err)?;
    recording.wrap = recording.wrap.or_else(|| wrap_beside(paths.first()?));
    Ok((recording, warnings))
}

/// CSV has no room to say how its world wraps, but a run's provenance does.
fn wrap_beside(path: &Path) -> Option<Wrap> {
    let scenario: toml::Table = Provenance::read_beside(path)?.get::<String>("scenario")?.parse().ok()?;
    Some(Wrap::of(&scenario.get("world")?.clone().try_into::<World>().ok()?))
}

pub(super) fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (1e-9..=1e9).contains(rate)).ok_or("expected a number from 1e-9 to 1e9")
}
