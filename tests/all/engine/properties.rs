//! Random scenarios, each stepped once on the GPU and held against the float64 reference.

use murmuration::{
    Scenario, Simulation, State,
    glam::DVec3,
    internals::{offset, step_boid, vector},
    state::Event,
};

use crate::{
    dice::{random_case, rolls},
    support::{gpu, state_of},
};

/// The most boids in a hundred that may be too close to a threshold to judge.
const MOST_LEFT_OUT: usize = 3;

/// Checks one step from `before`, with its worms and catches, and gives the state after it.
#[track_caller]
pub fn assert_step_is_exact(scenario: &Scenario, before: &State) -> State {
    let mut simulation = Simulation::from_state(&gpu(), scenario, before).unwrap();
    let before = state_of(&simulation);
    simulation.record_events();
    simulation.run(1).unwrap();
    let (after, events, text) = (state_of(&simulation), simulation.take_events().unwrap(), scenario.to_toml());
    assert_eq!(simulation.read_status().wait().unwrap().sampled, 0, "{text}");
    assert!(
        before
            .boids
            .iter()
            .map(|boid| (boid.id, boid.species))
            .eq(after.boids.iter().map(|boid| (boid.id, boid.species)))
    );

    let worms: Vec<DVec3> =
        scenario.worms.iter().flat_map(|worms| &worms.planned).map(|worm| vector(&worm.position)).collect();
    let mut left_out = 0;
    // A thousand boids are evidence enough, and the reference is quadratic.
    let compared: Vec<_> = before.boids.iter().zip(&after.boids).rev().step_by(before.boids.len() / 1000 + 1).collect();
    for &(boid, got) in &compared {
        let reach = scenario.species[boid.species].forage.as_ref().map_or(0.0, |forage| forage.radius);
        let target = worms.iter().rfind(|&&worm| offset(scenario, boid.position.as_dvec3(), worm).length() < reach);
        let expected = step_boid(scenario, &before, boid, target.copied());
        if expected.is_borderline {
            left_out += 1;
            continue;
        }
        expected.compare(scenario, got).unwrap_or_else(|fault| panic!("{fault}\nfrom {boid:?} in\n{text}"));
        let captors = events.iter().filter_map(|event| match *event {
            Event::BoidCaught { t, boid_id, predator_id } if boid_id == boid.id && t == after.step => Some(predator_id),
            _ => None,
        });
        assert_eq!(captors.collect::<Vec<_>>(), Vec::from_iter(expected.captor), "{boid:?} in\n{text}");
        if expected.captor.is_some() {
            assert_eq!((got.velocity, got.fed, got.target), (boid.velocity, 0, None));
        }
    }
    assert!(left_out <= 2 + compared.len() * MOST_LEFT_OUT / 100, "{left_out} boids were left out of\n{text}");
    after
}

/// `MURMUR_CASES=500` digs deeper.
fn check_random_cases(seed: u64) {
    let cases = std::env::var("MURMUR_CASES").map_or(20, |cases| cases.parse().unwrap());
    for (scenario, state) in rolls(seed, cases, random_case) {
        assert_step_is_exact(&scenario, &state);
    }
}

#[test]
fn random_scenarios_match_the_reference() {
    check_random_cases(1);
}

#[test]
fn more_random_scenarios_match_the_reference() {
    check_random_cases(2);
}
