//! Checks that an adapter and its driver give right results, for `murmur check` and for the page's `?check`.

mod pasture;
mod picture;
mod steps;

use std::{pin::Pin, time::Duration};

use web_time::Instant;

use crate::{Gpu, GpuError, Scenario, Simulation, digits::grouped, max_boids};

/// Steps are timed for about this long.
const TIMING: Duration = Duration::from_secs(1);

/// What a trial found, or what is wrong.
type Finding<T = String> = Result<T, Box<dyn std::error::Error>>;
type Trial = (&'static str, fn(&Gpu) -> Pin<Box<dyn Future<Output = Finding> + '_>>);

const TRIALS: [Trial; 15] = [
    ("radius, 2D", |gpu| Box::pin(steps::against_reference(gpu, &steps::RADIUS_2D))),
    ("hunters, 3D", |gpu| Box::pin(steps::against_reference(gpu, &steps::HUNTERS_3D))),
    ("nearest, 3D", |gpu| Box::pin(steps::against_reference(gpu, &steps::NEAREST_3D))),
    ("32 nearest", |gpu| Box::pin(steps::against_reference(gpu, &steps::MANY_NEAREST))),
    ("Voronoi", |gpu| Box::pin(steps::against_reference(gpu, &steps::VORONOI))),
    ("full cells", |gpu| Box::pin(steps::against_reference(gpu, &steps::FULL_CELLS))),
    ("a crowd", |gpu| Box::pin(steps::against_reference(gpu, &steps::CROWD))),
    ("metrics", |gpu| Box::pin(steps::metrics(gpu))),
    ("repeat", |gpu| Box::pin(steps::repeat(gpu))),
    ("split steps", |gpu| Box::pin(steps::split(gpu))),
    ("own rule", |gpu| Box::pin(steps::own_rule(gpu))),
    ("living world", |gpu| Box::pin(pasture::against_reference(gpu))),
    ("picture, 2D", |gpu| Box::pin(picture::flat(gpu))),
    ("picture, 3D", |gpu| Box::pin(picture::lit(gpu))),
    ("speed", |gpu| Box::pin(time_a_step(gpu))),
];

/// Runs every trial, and says whether all passed. The report goes to `say` piece by piece. `open` is called again
/// whenever a trial has lost the device.
pub(crate) async fn run(
    system: &str,
    open: impl AsyncFn() -> Result<Gpu, GpuError>,
    mut say: impl FnMut(&str),
) -> Result<bool, GpuError> {
    let started = Instant::now();
    say(&format!("murmur {} on {system}\n", env!("CARGO_PKG_VERSION")));
    let mut gpu = open().await?;
    say(&describe(&gpu));
    let mut passed = 0;
    for (name, trial) in TRIALS {
        // The name goes first, so that a driver that hangs or crashes is caught in the act.
        say(&format!("{name:<13}"));
        let finding = trial(&gpu).await;
        passed += usize::from(finding.is_ok());
        say(&finding.map_or_else(|fault| format!("FAILED  {fault}\n"), |finding| format!("ok      {finding}\n")));
        if gpu.check().is_err() {
            gpu = open().await?;
        }
    }
    say(&format!("\n{passed} of {} checks passed in {:.1} s\n", TRIALS.len(), started.elapsed().as_secs_f64()));
    Ok(passed == TRIALS.len())
}

fn describe(gpu: &Gpu) -> String {
    let wgpu::AdapterInfo { device_type, vendor, device, driver, driver_info, .. } = gpu.device().adapter_info();
    let (name, most) = (gpu.description(), grouped(max_boids(&gpu.device().limits()).into()));
    format!("{name}\n{device_type:?} {vendor:04x}:{device:04x}, driver {driver} {driver_info}\nup to {most} boids\n\n")
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Finding<()> {
    if holds { Ok(()) } else { Err(fault().into()) }
}

/// As [`Simulation::run`], in a way that a browser allows.
async fn advance(simulation: &mut Simulation, steps: u64) -> Finding<()> {
    (0..steps).try_for_each(|_| simulation.step())?;
    #[cfg(target_arch = "wasm32")]
    while !simulation.catch_up()? {
        simulation.read_status().await?;
    }
    Ok(simulation.read_status().await.map(drop)?)
}

async fn time_a_step(gpu: &Gpu) -> Finding {
    gpu.measure_speed().await?;
    let mut simulation = Simulation::new(gpu, &Scenario::preset("meadow")?)?;
    advance(&mut simulation, 2).await?;
    let (started, mut steps) = (Instant::now(), 0);
    while started.elapsed() < TIMING {
        let more = steps.clamp(1, 256);
        advance(&mut simulation, more).await?;
        steps += more;
    }
    let (boids, milliseconds) = (simulation.scenario().total_count(), 1e3 * started.elapsed().as_secs_f64());
    Ok(format!(
        "{:.2} ms a step for the {} boids of meadow, and {} million candidates a second{}",
        milliseconds / steps as f64,
        grouped(boids),
        grouped((gpu.speed() / 1e6) as u64),
        if gpu.is_software() { ", on a software driver" } else { "" }
    ))
}
