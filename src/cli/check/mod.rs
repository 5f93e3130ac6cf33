//! `murmur check`

mod picture;
mod steps;

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use indicatif::HumanCount;

use crate::{Gpu, Scenario, Simulation, max_boids};

/// Steps are timed for about this long.
const TIMING: Duration = Duration::from_secs(1);

const EXAMPLES: &str = "Examples:
  murmur check
  murmur check --adapter intel > report.txt";

/// Checks that this machine's GPU and driver give right results, and prints a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Checks the adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

/// A name, and what gives a line on what it found.
type Trial = (&'static str, fn(&Gpu) -> Result<String>);

const TRIALS: [Trial; 8] = [
    ("radius, 2D", |gpu| steps::against_reference(gpu, &steps::RADIUS_2D)),
    ("hunters, 3D", |gpu| steps::against_reference(gpu, &steps::HUNTERS_3D)),
    ("nearest, 3D", |gpu| steps::against_reference(gpu, &steps::NEAREST_3D)),
    ("a crowd", |gpu| steps::against_reference(gpu, &steps::CROWD)),
    ("metrics", steps::metrics),
    ("repeat", steps::repeat),
    ("picture", picture::draw),
    ("speed", time_a_step),
];

impl Check {
    pub fn run(self) -> Result<()> {
        let (output, started) = (&mut io::stdout(), Instant::now());
        writeln!(
            output,
            "murmur {} on {} {}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH
        )?;
        let mut gpu = Gpu::named(self.adapter.as_deref())?;
        describe(&gpu, output)?;
        let mut failures = 0;
        for (name, trial) in TRIALS {
            // The name goes first, so that a driver that hangs or crashes is caught in the act.
            write!(output, "{name:<13}").and_then(|()| output.flush())?;
            match trial(&gpu) {
                Ok(finding) => writeln!(output, "ok      {finding}")?,
                Err(error) => {
                    writeln!(output, "FAILED  {error:#}")?;
                    failures += 1;
                }
            }
            if gpu.check().is_err() {
                gpu = Gpu::named(self.adapter.as_deref())?;
            }
        }
        writeln!(
            output,
            "\n{} of {} checks passed in {:.1?}",
            TRIALS.len() - failures,
            TRIALS.len(),
            started.elapsed()
        )?;
        ensure!(
            failures == 0,
            "results from this adapter can't be trusted; please put the report above in a bug report"
        );
        Ok(())
    }
}

fn describe(gpu: &Gpu, output: &mut impl Write) -> io::Result<()> {
    let (info, most) = (gpu.device().adapter_info(), HumanCount(max_boids(&gpu.device().limits()).into()));
    writeln!(output, "{}", gpu.description())?;
    writeln!(
        output,
        "{:?} {:04x}:{:04x}, driver {} {}",
        info.device_type, info.vendor, info.device, info.driver, info.driver_info
    )?;
    writeln!(output, "up to {most} boids\n")
}

fn time_a_step(gpu: &Gpu) -> Result<String> {
    let mut simulation = Simulation::new(gpu, &Scenario::preset("meadow")?)?;
    simulation.run(2)?;
    let (started, mut steps) = (Instant::now(), 0);
    while started.elapsed() < TIMING {
        let more = steps.max(1);
        simulation.run(more)?;
        steps += more;
    }
    let (boids, milliseconds) =
        (HumanCount(simulation.scenario().total_count()), 1e3 * started.elapsed().as_secs_f64());
    let driver = if gpu.is_software() { ", on a software driver" } else { "" };
    Ok(format!("{:.2} ms a step for the {boids} boids of meadow{driver}", milliseconds / steps as f64))
}
