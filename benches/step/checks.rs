//! A time means nothing if the result is wrong, and a new adapter may be wrong in its own way.

use anyhow::{Result, ensure};
use murmuration::{Gpu, Scenario, Simulation, State, internals::step_boid};

use crate::{Contender, scenario};

/// Holds each kind of search against the float64 reference, and a run against its own repeat.
pub fn engine(gpu: &Gpu) -> Result<()> {
    println!(
        "| Check | Boids compared | Largest error in velocity, over speed | 50 steps repeat to the byte |\n\
         |---|---|---|---|"
    );
    let benches = ["sparse-2d", "dense-2d", "dense-3d", "nearest-3d"].map(|name| (name, scenario(name, 3000)));
    let presets = ["predators-3d", "nearest", "shy"].map(|name| (name, Scenario::preset(name).map_err(Into::into)));
    for (name, scenario) in benches.into_iter().chain(presets) {
        let scenario = scenario?;
        let after = |state: &State, steps| -> Result<State> {
            let mut simulation = Simulation::from_state(gpu, &scenario, state)?;
            simulation.run(steps)?;
            Ok(simulation.read_state().wait()?)
        };
        let before = after(&State::start(&scenario), 50)?;
        ensure!(before == after(&after(&State::start(&scenario), 20)?, 30)?, "{name}: two runs differ");
        let (mut compared, mut worst) = (0, 0.0_f64);
        for (boid, got) in before.boids.iter().zip(after(&before, 1)?.boids) {
            let expected = step_boid(&scenario, &before, boid, None);
            if !expected.is_borderline {
                expected.compare(&scenario, &got).map_err(|fault| anyhow::anyhow!("{name}: {fault}"))?;
                (compared, worst) = (
                    compared + 1,
                    worst.max(expected.velocity.distance(got.velocity.as_dvec3()) / expected.velocity.length()),
                );
            }
        }
        println!("| {name} | {compared} of {} | {worst:.1e} | yes |", before.boids.len());
    }
    Ok(())
}

/// Takes a step with each, and sees that the baseline did the same work. It has no ids, so velocities are sorted.
pub fn baseline<const N: usize>(ours: &mut dyn Contender, baselines: [&mut dyn Contender; N]) -> Result<()> {
    let stepped = |contender: &mut dyn Contender| -> Result<Vec<f32>> {
        contender.run(1)?;
        let mut velocities = contender.x_velocities()?;
        velocities.sort_by(f32::total_cmp);
        Ok(velocities)
    };
    let expected = stepped(ours)?;
    for baseline in baselines {
        let error = stepped(baseline)?.iter().zip(&expected).map(|(a, b)| f64::from(a - b).abs()).sum::<f64>()
            / expected.len() as f64;
        ensure!(error < 2e-7, "a baseline's step differs from ours by {error:e} on average");
    }
    Ok(())
}
