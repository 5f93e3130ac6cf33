//! Checks of the engine.

use anyhow::{Result, anyhow, ensure};
use glam::DVec3;

use crate::{Gpu, Scenario, Simulation, State, reference::step_boid, scenario::Override};

/// The reference compares all pairs, so it takes only about this many boids of a flock, and its last ones.
const COMPARED: usize = 400;
/// The smaller species come last.
const LAST_COMPARED: usize = 20;

/// A preset without what is random, which the reference leaves out.
pub(super) struct Case {
    preset: &'static str,
    count: u32,
    changes: &'static [&'static str],
    /// Steps before the one that is compared, in which the flock gathers.
    lead_in: u64,
}

pub(super) const RADIUS_2D: Case = Case { preset: "shy", count: 20_000, changes: &[], lead_in: 20 };
pub(super) const HUNTERS_3D: Case = Case { preset: "predators-3d", count: 5000, changes: &[], lead_in: 20 };
pub(super) const NEAREST_3D: Case =
    Case { preset: "starlings", count: 5000, changes: &["goals=[]", "species.starling.noise=0"], lead_in: 20 };
/// Its cells are so full that they are merge-sorted.
pub(super) const CROWD: Case =
    Case { preset: "shy", count: 1500, changes: &["species.boid.start={ size = [20, 20] }"], lead_in: 0 };

impl Case {
    fn simulation(&self, gpu: &Gpu) -> Result<Simulation> {
        let changes = self.changes.iter().map(|change| change.parse()).collect::<Result<Vec<Override>, _>>()?;
        let mut simulation =
            Simulation::new(gpu, &Scenario::preset(self.preset)?.scaled_to(self.count).with(&changes)?)?;
        simulation.run(self.lead_in)?;
        Ok(simulation)
    }
}

pub(super) fn against_reference(gpu: &Gpu, case: &Case) -> Result<String> {
    let mut simulation = case.simulation(gpu)?;
    let before = simulation.read_state().wait()?;
    simulation.run(1)?;
    compare(simulation.scenario(), &before, &simulation.read_state().wait()?)
}

fn compare(scenario: &Scenario, before: &State, after: &State) -> Result<String> {
    let count = scenario.total_count() as usize;
    let is_whole = |state: &State| state.boids.iter().map(|boid| boid.id).eq(0..count as u32);
    ensure!(is_whole(before) && is_whole(after), "boids were lost or doubled");
    let (mut compared, mut worst) = (0, 0.0_f64);
    for index in (0..count).filter(|index| index % count.div_ceil(COMPARED) == 0 || index + LAST_COMPARED >= count) {
        let (expected, got) = (step_boid(scenario, before, &before.boids[index], None), &after.boids[index]);
        if !expected.is_borderline && expected.captor.is_none() {
            expected.compare(scenario, got).map_err(|fault| anyhow!(fault))?;
            worst = worst.max(expected.velocity.distance(got.velocity.as_dvec3()) / expected.velocity.length());
            compared += 1;
        }
    }
    ensure!(compared > COMPARED / 2, "only {compared} boids could be compared");
    Ok(format!("{compared} of {count} boids match float64, to {worst:.1e} of their speed"))
}

pub(super) fn metrics(gpu: &Gpu) -> Result<String> {
    let simulation = RADIUS_2D.simulation(gpu)?;
    let (got, boids) = (simulation.read_metrics().wait()?[0], simulation.read_state().wait()?.boids);
    let (velocities, count) = (boids.iter().map(|boid| boid.velocity.as_dvec3()), boids.len() as f64);
    let measures = [
        ("polarisation", got.polarisation, velocities.clone().map(DVec3::normalize_or_zero).sum::<DVec3>().length()),
        ("mean speed", got.mean_speed, velocities.map(DVec3::length).sum()),
        ("mean of neighbours", got.mean_neighbours, boids.iter().map(|boid| f64::from(boid.neighbours)).sum()),
    ];
    for (name, got, expected) in measures.map(|(name, got, sum)| (name, f64::from(got), sum / count)) {
        ensure!((got - expected).abs() <= 1e-5 * expected.max(1.0), "the {name} is {got}, not {expected}");
    }
    Ok("the GPU's sums match float64".to_owned())
}

/// The second run goes through the CPU half way, which changes the order in which its boids are stored.
pub(super) fn repeat(gpu: &Gpu) -> Result<String> {
    let scenario = Scenario::preset("meadow")?.scaled_to(10_000);
    let after = |state: &State, steps| -> Result<State> {
        let mut simulation = Simulation::from_state(gpu, &scenario, state)?;
        simulation.run(steps)?;
        Ok(simulation.read_state().wait()?)
    };
    let start = State::start(&scenario);
    let whole = after(&start, 60)?;
    ensure!(whole.boids != start.boids, "the flock did not move");
    ensure!(whole == after(&after(&start, 25)?, 35)?, "two runs of meadow differ");
    Ok("60 steps of meadow repeat to the byte".to_owned())
}

#[test]
fn a_step_that_is_slightly_wrong_fails() {
    let mut simulation = CROWD.simulation(&Gpu::new().unwrap()).unwrap();
    let before = simulation.read_state().wait().unwrap();
    simulation.run(1).unwrap();
    let mut after = simulation.read_state().wait().unwrap();
    assert!(compare(simulation.scenario(), &before, &after).is_ok());
    after.boids.iter_mut().for_each(|boid| boid.velocity *= 1.01);
    assert!(compare(simulation.scenario(), &before, &after).is_err());
}
