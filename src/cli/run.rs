//! `murmur run`

use std::{io::Write, path::PathBuf};

use anyhow::Result;

use super::{flock::Flock, outputs::Outputs, progress::Progress};

/// Runs with no window
#[derive(clap::Args)]
pub(super) struct Run {
    #[command(flatten)]
    flock: Flock,
    /// How many steps to take; 0 writes the starting state
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Writes the last state as CSV (- is standard output)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes each event as a line of JSON
    #[arg(long, value_name = "FILE.jsonl")]
    events: Option<PathBuf>,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let mut simulation = self.flock.simulation()?;
        let progress = Progress::new(self.steps, "steps")?;
        let mut outputs = Outputs::default();
        let out = outputs.create_if(self.out.as_deref())?;
        let mut events = outputs.create_if(self.events.as_deref())?;
        if events.is_some() {
            simulation.record_events();
        }

        progress.run(&mut simulation, self.steps, |simulation| {
            let Some(file) = &mut events else { return Ok(()) };
            for event in simulation.take_events()? {
                writeln!(file, "{}", serde_json::to_string(&event)?)?;
            }
            Ok(file.flush()?)
        })?;

        if let Some(file) = events {
            file.finish()?;
        }
        if let Some(mut file) = out {
            simulation.read_state().wait()?.write_csv(simulation.scenario(), &mut file)?;
            file.finish()?;
        }
        progress.conclude(&simulation)
    }
}
