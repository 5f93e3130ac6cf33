//! `murmur bench`

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use anyhow::Result;
use serde::Serialize;

use super::{progress::Bar, start::StartArgs};
use crate::{
    Simulation,
    output::WarningLog,
    session::{
        Headway,
        parse::{ANY, POSITIVE, amount},
    },
};

const EXAMPLES: &str = "Examples:
  murmur bench meadow --count 1M
  murmur bench mine.toml --skip 500 --json";

/// Times a step and each of its passes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Bench {
    #[command(flatten)]
    start: StartArgs,
    /// How many steps to time
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = amount::<u64>(POSITIVE))]
    steps: u64,
    /// How many steps to take first
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = amount::<u64>(ANY))]
    skip: u64,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timings {
    scenario: String,
    adapter: String,
    software: bool,
    boids: u64,
    steps: u64,
    ms_per_step: f64,
    steps_per_second: f64,
    bytes_per_boid: f64,
    dispatches_per_step: u32,
    /// The mean over the timed steps. It is under 1 where several share a submit.
    submits_per_step: f64,
    candidates_per_neighbour: f64,
    sampled: u32,
    passes: Vec<PassResult>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct PassResult {
    name: &'static str,
    dispatches: u32,
    /// Null on an adapter without timestamps.
    ms: Option<f64>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (mut warnings, steps) = (WarningLog::default(), self.skip.saturating_add(self.steps));
        let mut simulation = self.start.options().open()?.simulation(&self.start.gpu()?, steps, &mut warnings)?;
        let bar = Bar("steps");
        let headway = Headway::new(steps, &bar)?;
        headway.run(&mut simulation, self.skip, |_| Ok(()))?;
        simulation.gpu().wait()?;
        let (started, earlier_submits) = (Instant::now(), simulation.submits());
        headway.run(&mut simulation, self.steps, |_| Ok(()))?;
        simulation.finish_steps()?;
        let (elapsed, submits) = (started.elapsed(), simulation.submits() - earlier_submits);
        anyhow::ensure!(!headway.is_stopping(), "interrupted");
        drop(bar);

        warnings.ask(&simulation)?;
        let results = self.results(&mut simulation, elapsed, submits, &warnings)?;
        let output = &mut io::stdout();
        if self.json {
            writeln!(output, "{}", serde_json::to_string_pretty(&results)?)?;
        } else {
            results.print(output)?;
        }
        Ok(())
    }

    fn results(
        &self,
        simulation: &mut Simulation,
        elapsed: Duration,
        submits: u64,
        warnings: &WarningLog,
    ) -> Result<Timings> {
        let profile = simulation.profile()?;
        let (boids, seconds) = (simulation.recent_count(), elapsed.as_secs_f64() / self.steps as f64);
        let pass = |pass: &crate::PassTime| PassResult {
            name: pass.name,
            dispatches: pass.dispatches,
            ms: pass.time.map(|time| 1e3 * time.as_secs_f64()),
        };
        Ok(Timings {
            scenario: self.start.options().name().to_owned(),
            adapter: simulation.gpu().description(),
            software: simulation.gpu().is_software(),
            boids,
            steps: self.steps,
            ms_per_step: 1e3 * seconds,
            steps_per_second: seconds.recip(),
            bytes_per_boid: simulation.bytes() as f64 / boids.max(1) as f64,
            dispatches_per_step: profile.passes.iter().map(|pass| pass.dispatches).sum(),
            submits_per_step: submits as f64 / self.steps as f64,
            candidates_per_neighbour: profile.candidates as f64 / profile.neighbours.max(1) as f64,
            sampled: simulation.read_status().wait()?.most_sampled,
            passes: profile.passes.iter().map(pass).collect(),
            warnings: warnings.texts(),
        })
    }
}

impl Timings {
    fn print(&self, output: &mut impl Write) -> io::Result<()> {
        let Self { scenario, boids, adapter, steps, ms_per_step, steps_per_second, bytes_per_boid, .. } = self;
        let Self { candidates_per_neighbour, dispatches_per_step, submits_per_step, .. } = self;
        writeln!(output, "{scenario}: {boids} boids on {adapter}")?;
        writeln!(output, "{ms_per_step:.3} ms a step ({steps_per_second:.1} steps a second), the mean of {steps}")?;
        write!(output, "{candidates_per_neighbour:.2} candidates a neighbour, {bytes_per_boid:.1} bytes a boid, ")?;
        writeln!(output, "{dispatches_per_step} dispatches and {submits_per_step:.2} submits a step")?;
        writeln!(output, "\n{:<16} {:>10} {:>10}", "pass", "dispatches", "ms")?;
        for PassResult { name, dispatches, ms } in &self.passes {
            let ms = ms.map_or("no clock".to_owned(), |ms| format!("{ms:.3}"));
            writeln!(output, "{name:<16} {dispatches:>10} {ms:>10}")?;
        }
        Ok(())
    }
}
