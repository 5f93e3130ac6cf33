//! Checks of the engine.

use glam::DVec3;

use super::{Finding, advance, require};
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
/// The longest list of the nearest, which a compiler may keep in memory and not in registers.
pub(super) const MANY_NEAREST: Case = Case {
    preset: "shy",
    count: 3000,
    changes: &["species.boid.vision={ nearest = 32 }", "world.edges=wrap"],
    lead_in: 5,
};
/// A gathered flock, whose outermost boids have their neighbours across the edges.
pub(super) const VORONOI: Case = Case {
    preset: "shy",
    count: 600,
    changes: &[
        "species.boid.vision={ voronoi = true }",
        "species.boid.start={ size = [300, 300] }",
        "world.edges=wrap",
    ],
    lead_in: 5,
};
/// Its cells hold some dozens of boids, which are ordered in another way than a few or thousands are.
pub(super) const FULL_CELLS: Case =
    Case { preset: "shy", count: 400, changes: &["species.boid.start={ size = [60, 60] }"], lead_in: 0 };
/// Its cells are so full that they are merge-sorted.
pub(super) const CROWD: Case =
    Case { preset: "shy", count: 1500, changes: &["species.boid.start={ size = [20, 20] }"], lead_in: 0 };

impl Case {
    fn scenario(&self) -> Finding<Scenario> {
        let changes = self.changes.iter().map(|change| change.parse()).collect::<Result<Vec<Override>, _>>()?;
        Ok(Scenario::preset(self.preset)?.scaled_to(self.count).with(&changes)?)
    }

    async fn simulation(&self, gpu: &Gpu) -> Finding<Simulation> {
        let mut simulation = Simulation::new(gpu, &self.scenario()?)?;
        advance(&mut simulation, self.lead_in).await?;
        Ok(simulation)
    }
}

async fn state_after(gpu: &Gpu, scenario: &Scenario, state: &State, steps: u64) -> Finding<State> {
    let mut simulation = Simulation::from_state(gpu, scenario, state)?;
    advance(&mut simulation, steps).await?;
    Ok(simulation.read_state().await?)
}

pub(super) async fn against_reference(gpu: &Gpu, case: &Case) -> Finding {
    let mut simulation = case.simulation(gpu).await?;
    let before = simulation.read_state().await?;
    advance(&mut simulation, 1).await?;
    compare(simulation.scenario(), &before, &simulation.read_state().await?)
}

fn compare(scenario: &Scenario, before: &State, after: &State) -> Finding {
    let count = scenario.total_count() as usize;
    let is_whole = |state: &State| state.boids.iter().map(|boid| boid.id).eq(0..count as u64);
    require(is_whole(before) && is_whole(after), || "boids were lost or doubled".to_owned())?;
    let (mut compared, mut worst) = (0, 0.0_f64);
    for index in (0..count).filter(|index| index % count.div_ceil(COMPARED) == 0 || index + LAST_COMPARED >= count) {
        let (expected, got) = (step_boid(scenario, before, &before.boids[index], None), &after.boids[index]);
        if !expected.is_borderline && expected.captor.is_none() {
            expected.compare(scenario, got)?;
            worst = worst.max(expected.velocity.distance(got.velocity.as_dvec3()) / expected.velocity.length());
            compared += 1;
        }
    }
    require(compared > COMPARED / 2, || format!("only {compared} boids could be compared"))?;
    Ok(format!("{compared} of {count} boids match float64, to {worst:.1e} of their speed"))
}

pub(super) async fn metrics(gpu: &Gpu) -> Finding {
    let simulation = RADIUS_2D.simulation(gpu).await?;
    let (got, boids) = (simulation.read_metrics().await?[0], simulation.read_state().await?.boids);
    let (velocities, count) = (boids.iter().map(|boid| boid.velocity.as_dvec3()), boids.len() as f64);
    let measures = [
        ("polarisation", got.polarisation, velocities.clone().map(DVec3::normalize_or_zero).sum::<DVec3>().length()),
        ("mean speed", got.mean_speed, velocities.map(DVec3::length).sum()),
        ("mean of neighbours", got.mean_neighbours, boids.iter().map(|boid| f64::from(boid.neighbours)).sum()),
    ];
    for (name, got, expected) in measures.map(|(name, got, sum)| (name, f64::from(got), sum / count)) {
        require((got - expected).abs() <= 1e-5 * expected.max(1.0), || format!("the {name} is {got}, not {expected}"))?;
    }
    Ok("the GPU's sums match float64".to_owned())
}

/// The second run goes through the CPU half way, which changes the order in which its boids are stored.
pub(super) async fn repeat(gpu: &Gpu) -> Finding {
    let scenario = Scenario::preset("meadow")?.scaled_to(10_000);
    let start = State::start(&scenario);
    let (whole, part) =
        (state_after(gpu, &scenario, &start, 60).await?, state_after(gpu, &scenario, &start, 25).await?);
    require(whole.boids != start.boids, || "the flock did not move".to_owned())?;
    require(whole == state_after(gpu, &scenario, &part, 35).await?, || "two runs of meadow differ".to_owned())?;
    Ok("60 steps of meadow repeat to the byte".to_owned())
}

/// An adapter that is taken for a very slow one splits a small crowd's steps as it would those of millions.
pub(super) async fn split(gpu: &Gpu) -> Finding {
    let (scenario, slow) = (CROWD.scenario()?, gpu.with_speed(1e6));
    let start = State::start(&scenario);
    let is_same = state_after(&slow, &scenario, &start, 3).await? == state_after(gpu, &scenario, &start, 3).await?;
    require(is_same, || "a step in several submits differs from one in one".to_owned())?;
    Ok("a crowd's steps are the same in many submits as in one".to_owned())
}

/// A compiler that assumes all numbers to be finite might drop the guard that keeps the others out of the flock.
pub(super) async fn own_rule(gpu: &Gpu) -> Finding {
    const SCENARIO: &str = "world.size = [9, 9]
        [species.boid]
        count = 2
        start.line = { position = [1, 1], position_step = [4, 0], velocity = [0, 0], velocity_step = [0, 0] }
        custom.wgsl = '''fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
            return Vector(f32(me.id) / (me.position.x - 1.0), 0.0);
        }'''";
    let scenario = Scenario::from_toml(SCENARIO, "a rule")?;
    let after = state_after(gpu, &scenario, &State::start(&scenario), 1).await?;
    let speeds = [0, 1].map(|index| after.boids[index].velocity.x);
    require(speeds[0] == 0.0 && (speeds[1] - 0.25).abs() < 1e-6, || {
        format!("it gives the speeds {speeds:?}, not 0 and 0.25")
    })?;
    Ok("a rule steers, and its 0/0 stays out of the flock".to_owned())
}

#[test]
fn a_step_that_is_slightly_wrong_fails() {
    let mut simulation = Simulation::new(&Gpu::new().unwrap(), &CROWD.scenario().unwrap()).unwrap();
    let before = simulation.read_state().wait().unwrap();
    simulation.run(1).unwrap();
    let mut after = simulation.read_state().wait().unwrap();
    assert!(compare(simulation.scenario(), &before, &after).is_ok());
    after.boids.iter_mut().for_each(|boid| boid.velocity *= 1.01);
    assert!(compare(simulation.scenario(), &before, &after).is_err());
}
