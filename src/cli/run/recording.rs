//! The outputs that a run is asked for.

use std::{num::NonZeroU64, path::PathBuf};

use anyhow::Result;

use crate::{
    Warning, WarningKind,
    cli::{
        amount::{POSITIVE, amount},
        failure::bad_input,
        flock::Start,
        outputs::{Content, Outputs},
    },
    measures::LinkDistance,
    output::{Numbering, Provenance, extension, is_stream},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs (- is standard output; each file gets FILE.provenance.json beside it)")]
pub(super) struct Recording {
    /// Writes the last state as CSV, or by extension as .parquet, .xyz, .ply or .usda
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Writes each event as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    pub events: Option<PathBuf>,
    /// Writes each species' order, speed and spacing as CSV, or as .parquet
    #[arg(long, value_name = "FILE.csv")]
    pub metrics: Option<PathBuf>,
    /// Adds each species' flocks to the metrics. A flock is joined by gaps under this distance
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub link: Option<LinkDistance>,
    /// Writes every boid, by extension: .csv, .parquet, .xyz (extended), .usda, or a file a frame such as
    /// flock-%05d.ply
    #[arg(long, value_name = "FILE")]
    pub trajectory: Option<PathBuf>,
    /// Writes metrics and trajectory at the steps that are multiples of K [default: 1]
    #[arg(long, value_name = "K", value_parser = amount::<NonZeroU64>(POSITIVE))]
    pub every: Option<NonZeroU64>,
    /// Lets the trajectory's positions run on across the edges of a wrapping world
    #[arg(long, requires = "trajectory")]
    pub unwrap: bool,
    /// Saves the run for --resume, however it ends
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Also saves it at the steps that are multiples of K
    #[arg(long, value_name = "K", requires = "checkpoint", value_parser = amount::<NonZeroU64>(POSITIVE))]
    pub checkpoint_every: Option<NonZeroU64>,
}

impl Recording {
    pub fn every(&self) -> NonZeroU64 {
        self.every.unwrap_or(NonZeroU64::MIN)
    }

    /// If the trajectory is a file for each frame.
    pub fn numbering(&self) -> Option<Numbering> {
        self.trajectory.as_deref().filter(|path| extension(path) == "ply").and_then(Numbering::find)
    }

    pub fn claim(&self, outputs: &mut Outputs, start: &Start) -> Result<()> {
        self.check(start).map_err(bad_input)?;
        let numbering = self.numbering();
        let files = [
            ("--out", self.out.as_ref(), Content::State),
            ("--events", self.events.as_ref(), Content::Events),
            ("--metrics", self.metrics.as_ref(), Content::Metrics),
            ("--checkpoint", self.checkpoint.as_ref(), Content::Checkpoint),
            ("--trajectory", self.trajectory.as_ref().filter(|_| numbering.is_none()), Content::Trajectory),
        ];
        for (flag, path, content) in files {
            path.map(|path| outputs.claim(flag, path, content)).transpose()?;
        }
        numbering.map(|names| outputs.claim_frames("--trajectory", &names, Content::Trajectory)).transpose()?;

        if self.every.is_some() && self.metrics.is_none() && self.trajectory.is_none() {
            outputs.warnings.idle("--every", "without --metrics or --trajectory");
        }
        if self.link.is_some() && self.metrics.is_none() {
            outputs.warnings.idle("--link", "without --metrics");
        }
        if self.unwrap && !start.scenario.world.wraps() {
            outputs.warnings.idle("--unwrap", "in a world that doesn't wrap");
        } else if self.unwrap
            && start.resumed.as_ref().is_some_and(|resumed| resumed.laps.is_empty() && resumed.step > 0)
        {
            let message = "the checkpoint was saved without it, so laps count from its step on";
            outputs.warnings.add(Warning::new(WarningKind::MadeUp, "--unwrap", message));
        }
        Ok(())
    }

    fn check(&self, start: &Start) -> Result<(), String> {
        if self.checkpoint_every.is_some() && self.checkpoint.as_deref().is_some_and(is_stream) {
            return Err("--checkpoint-every needs --checkpoint to be a file, which each save replaces".to_owned());
        }
        let Some(pattern) = self.trajectory.as_deref().filter(|path| extension(path) == "ply") else { return Ok(()) };
        let name = pattern.display();
        let names = self.numbering().ok_or_else(|| {
            format!(
                "{name}: a PLY file holds one frame, so the name needs a place for its number, as in flock-%05d.ply"
            )
        })?;
        // A frame's number is its step over --every.
        let earlier = start.resumed.as_ref().and_then(|_| Provenance::read_beside(pattern)?.get::<NonZeroU64>("every"));
        match earlier.filter(|&earlier| earlier != self.every() && !names.existing().is_empty()) {
            Some(earlier) => Err(format!("{name} is numbered for --every {earlier}; give that, or another name")),
            None => Ok(()),
        }
    }
}
