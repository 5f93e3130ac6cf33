//! Boids' own lasting factors. The random scenarios of `properties` hold their steps against the reference.

use murmuration::{Scenario, Simulation, State, glam::Vec3};

use crate::support::*;

fn runners() -> Scenario {
    scenario(
        "world.size = [1000, 1000]
        [species.boid]
        count = 4000
        speed = { min = 2, max = 2 }
        variation.speed = 0.25",
    )
}

fn speeds(simulation: &Simulation) -> Vec<f32> {
    state_of(simulation).boids.iter().map(|boid| boid.velocity.length()).collect()
}

#[test]
fn speeds_are_uniform_within_the_spread_from_the_start_and_last() {
    let [first, later] = [0, 20].map(|steps| speeds(&run(&runners(), steps)));
    assert!(first.iter().zip(&later).all(|(first, later)| (first - later).abs() < 1e-5));
    for quarter in 0..4_u8 {
        let low = 1.5 + 0.25 * f32::from(quarter);
        let count = later.iter().filter(|speed| (low..low + 0.25).contains(speed)).count();
        assert!((900..1100).contains(&count), "{count} from {low}");
    }
    assert!(later.iter().all(|speed| (1.49999..2.50001).contains(speed)));
    assert_ne!(later, speeds(&run(&changed(&runners(), &["seed=1"]), 20)));
}

#[test]
fn each_key_has_a_draw_of_its_own() {
    // From speed 1, a step of cruising adds the weight times the difference.
    let mut state = State::start(&runners());
    state.boids.iter_mut().for_each(|boid| boid.velocity = Vec3::X);
    let [by_speed, by_weight] = ["speed", "cruise"].map(|key| {
        let rules =
            format!("species.boid={{ count = 0, cruise = {{ speed = 2, weight = 0.5 }}, variation.{key} = 0.5 }}");
        speeds(&run_from(&changed(&runners(), &[&rules]), &state, 1))
    });
    let agreeing = by_speed.iter().zip(&by_weight).filter(|&(&one, &other)| (one > 1.5) == (other > 1.5)).count();
    assert!((1850..2150).contains(&agreeing), "{agreeing}");
}

#[test]
fn the_rules_that_the_reference_leaves_out_vary_too() {
    let plain = changed(
        &runners(),
        &[
            "species.boid.variation={}",
            "species.boid.wander={ weight = 0.5, every = [1, 1] }",
            "obstacles=[{ shape = 'ball', centre = [500, 500], radius = 400 }]",
        ],
    );
    for key in ["wander", "avoid"] {
        let after =
            |spread| state_of(&run(&changed(&plain, &[&format!("species.boid.variation.{key}={spread}")]), 1)).boids;
        let differing = after(0.0)
            .iter()
            .zip(after(0.5))
            .filter(|(one, other)| one.velocity.distance(other.velocity) > 1e-3)
            .count();
        assert!(differing > 100, "{key}: {differing}");
    }
}

#[test]
fn a_variation_with_nothing_to_vary_warns() {
    assert_eq!(runners().warnings(), []);
    let idle = changed(&runners(), &["species.boid.speed={}", "species.boid.variation.flee=0.1"]);
    assert_eq!(idle.warnings()[0].to_string(), "species.boid.variation: there is no speed or flee to vary");
}
