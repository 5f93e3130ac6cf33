//! `murmur run`

mod recorder;
mod resume;

use std::path::PathBuf;

use anyhow::Result;

use super::{flock::Flock, progress::Progress};
use recorder::{Recorder, Recording};

const EXAMPLES: &str = "Examples:
  murmur run vicsek --steps 3000 --metrics order.csv --trajectory run.xyz --every 10
  murmur run reef --steps 100000 --checkpoint reef.ckpt --checkpoint-every 5000
  murmur run --resume reef.ckpt --steps 240 --trajectory reef-%05d.ply";

/// Runs with no window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    flock: Flock,
    /// How many steps to take; 0 writes the starting state
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Goes on from a checkpoint, under its scenario as --set and --seed change it
    #[arg(long, value_name = "FILE", conflicts_with = "init")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    recording: Recording,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let (start, laps) = match &self.resume {
            Some(path) => resume::load(path, &self.flock)?,
            None => (self.flock.load()?, Vec::new()),
        };
        let mut simulation = start.simulation(&self.flock.gpu()?)?;
        let progress = Progress::new(self.steps, "steps")?;
        let boids = start.state.map(|state| state.boids).unwrap_or_default();
        let mut recorder = Recorder::new(&self.recording, &mut simulation, &boids, &laps)?;
        drop((boids, laps));

        // The run that wrote the checkpoint has recorded its step.
        if self.resume.is_none() {
            recorder.sample(&simulation)?;
        }
        let end = simulation.step_count().saturating_add(self.steps);
        while simulation.step_count() < end && !progress.is_interrupted() {
            let steps = recorder.steps_until_due(simulation.step_count()).min(end - simulation.step_count());
            progress.run(&mut simulation, steps, |simulation| recorder.follow(simulation))?;
        }
        recorder.finish(&simulation)?;
        progress.conclude(&simulation)
    }
}
