//! The random terms have the right distributions, and long runs land on the figures of the float64 model.

use std::f32::consts::TAU;

use murmuration::{Scenario, State, glam::Vec3};

use crate::support::{changed, run, run_from, scenario, state_of};

/// Kolmogorov and Smirnov's test at the 0.1% level.
#[track_caller]
pub fn assert_uniform(mut shares: Vec<f32>) {
    shares.sort_by(f32::total_cmp);
    let count = shares.len() as f32;
    let distance =
        shares.iter().enumerate().map(|(rank, share)| (share - (rank as f32 + 0.5) / count).abs()).fold(0.0, f32::max);
    assert!(
        distance < 1.95 / count.sqrt() && shares[0] >= -1e-3 && shares[shares.len() - 1] <= 1.001,
        "{distance} off in {count} samples"
    );
}

/// A flock that flies along x.
fn aligned(size: &str, rules: &str) -> (Scenario, State) {
    let scenario = scenario(&format!("world.size = {size}\n[species.boid]\ncount = 8000\n{rules}"));
    let mut state = State::start(&scenario);
    state.boids.iter_mut().for_each(|boid| boid.velocity = Vec3::X);
    (scenario, state)
}

fn turn_about(a: f32, b: f32) -> f32 {
    a.atan2(b) / TAU + 0.5
}

#[test]
fn the_start_is_uniform_with_any_heading() {
    let boids = State::start(&aligned("[10, 20, 30]", "speed = { min = 1, max = 3 }").0).boids;
    for axis in 0..3 {
        assert_uniform(boids.iter().map(|boid| boid.position[axis] / (10.0 + 10.0 * axis as f32)).collect());
        assert_uniform(boids.iter().map(|boid| boid.velocity[axis] / 4.0 + 0.5).collect());
    }
}

#[test]
fn noise_is_uniform_in_angle_and_new_at_each_step() {
    let (noisy, state) = aligned("[100, 100]", "noise = 90");
    let [once, twice] = [1, 2].map(|steps| state_of(&run_from(&noisy, &state, steps)).boids);
    let angle = |velocity: Vec3| velocity.y.atan2(velocity.x).to_degrees() / 90.0;
    let first: Vec<f32> = once.iter().map(|boid| angle(boid.velocity)).collect();
    let second: Vec<f32> = twice.iter().zip(&first).map(|(boid, first)| angle(boid.velocity) - first).collect();
    for (a, b) in [(&first[..], &second[..]), (&first[1..], &first[..])] {
        assert_uniform(b.iter().map(|turn| turn + 0.5).collect());
        let correlation = 12.0 * a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() / 8000.0;
        assert!(correlation.abs() < 0.04, "{correlation}");
    }
    assert_ne!(once, state_of(&run_from(&changed(&noisy, &["seed=other"]), &state, 1)).boids);
}

#[test]
fn noise_in_3d_is_uniform_in_its_cone() {
    for (degrees, cap) in [(120, 0.5), (360, 2.0)] {
        let (noisy, state) = aligned("[100, 100, 100]", &format!("noise = {degrees}"));
        let boids = state_of(&run_from(&noisy, &state, 1)).boids;
        assert_uniform(boids.iter().map(|boid| (1.0 - boid.velocity.x) / cap).collect());
        assert_uniform(boids.iter().map(|boid| turn_about(boid.velocity.y, boid.velocity.z)).collect());
    }
}

#[test]
fn coincident_boids_part_in_any_direction() {
    let (parting, mut state) = aligned("[1000, 1000]", "vision.radius = 0.01\nseparation = { radius = 2, weight = 1 }");
    (0..4000).for_each(|pair| state.boids[2 * pair + 1].position = state.boids[2 * pair].position);
    let boids = state_of(&run_from(&parting, &state, 1)).boids;
    assert_uniform(boids.iter().step_by(2).map(|boid| turn_about(boid.velocity.y, boid.velocity.x - 1.0)).collect());
}

#[test]
fn each_boid_wanders_with_a_period_of_its_own() {
    let (wandering, mut state) = aligned("[100, 100]", "speed.max = 4\nwander = { weight = 0.25, every = [3, 6] }");
    // The periods hold across the carry into the step's high word.
    state.step = (1 << 32) - 10;
    let mut simulation = run_from(&wandering, &state, 0);
    let (mut due, mut whims) = (vec![Vec::new(); 8000], Vec::new());
    for step in 0..20 {
        simulation.run(1).unwrap();
        let after = state_of(&simulation);
        for (old, new) in state.boids.iter().zip(&after.boids).filter(|(old, new)| old.velocity != new.velocity) {
            whims.extend(due[new.id as usize].is_empty().then(|| (new.velocity - 0.75 * old.velocity) / 0.25));
            due[new.id as usize].push(step);
        }
        state = after;
    }
    assert_uniform(whims.iter().flat_map(|whim| [whim.x / 8.0 + 0.5, whim.y / 8.0 + 0.5]).collect());
    assert!(due.iter().all(|steps| steps.windows(2).all(|pair| pair[1] - pair[0] == steps[1] - steps[0])));
    for period in 3..=6 {
        assert!(due.iter().filter(|steps| steps[1] - steps[0] == period).count().abs_diff(2000) < 160);
    }
}

#[test]
fn worms_pop_up_anywhere() {
    let worms = state_of(&run(&scenario("world.size = [10, 10]\nworms.rate = 4000\nspecies.boid.count = 0"), 1)).worms;
    assert_uniform(worms.iter().flat_map(|worm| [worm.position.x / 10.0, worm.position.y / 10.0]).collect());
}

/// The mean of `measure` at every 20th step from `first` to `last`.
fn time_average(scenario: &Scenario, first: u64, last: u64, measure: impl Fn(&State) -> f32) -> (f32, State) {
    let (mut simulation, samples) = (run(scenario, first), (last - first) / 20);
    let sum: f32 = (0..samples).map(|_| simulation.run(20).map(|()| measure(&state_of(&simulation))).unwrap()).sum();
    (sum / samples as f32, state_of(&simulation))
}

#[test]
fn the_worms_preset_eats_and_flies_as_the_model_does() {
    // Over six seeds, the float64 model eats 61 to 82 worms at a mean speed of 7.3 to 7.7.
    let mean_speed = |state: &State| state.boids.iter().map(|boid| boid.velocity.length()).sum::<f32>() / 50.0;
    let runs = (1..=6).map(|seed| {
        time_average(&changed(&Scenario::preset("worms").unwrap(), &[&format!("seed={seed}")]), 500, 1000, mean_speed)
    });
    let (speed, eaten) = runs.fold((0.0, 0.0), |(speeds, meals), (speed, last)| {
        (speeds + speed / 6.0, meals + last.worms_eaten as f32 / 6.0)
    });
    println!("{eaten} worms eaten at a speed of {speed}");
    assert!((61.0..=82.0).contains(&eaten) && (7.3..=7.7).contains(&speed));
}

#[test]
fn vicsek_lands_on_the_models_curve() {
    let polarisation =
        |state: &State| state.boids.iter().map(|boid| boid.velocity.normalize()).sum::<Vec3>().length() / 400.0;
    for (radians, expected) in [(0.5_f32, 0.99), (1.0, 0.94), (2.0, 0.78), (3.0, 0.53), (4.0, 0.20), (5.0, 0.06)] {
        let vicsek =
            changed(&Scenario::preset("vicsek").unwrap(), &[&format!("species.boid.noise={}", radians.to_degrees())]);
        let (got, _) = time_average(&vicsek, 1000, 3000, polarisation);
        println!("{got} at {radians} radians");
        assert!((got - expected).abs() < 0.05);
    }
}

#[test]
fn mill_forms_rings() {
    // A boid in a ring goes round: it ends near where it began, having turned one way for several laps.
    let mut simulation = run(&Scenario::preset("mill").unwrap(), 2000);
    let (mut before, mut turned) = (state_of(&simulation), vec![0.0; 1000]);
    for _ in 0..40 {
        simulation.run(5).unwrap();
        let after = state_of(&simulation);
        for ((old, new), turned) in before.boids.iter().zip(&after.boids).zip(&mut turned) {
            *turned += old.velocity.cross(new.velocity).z.atan2(old.velocity.dot(new.velocity)) / TAU;
        }
        before = after;
    }
    let circling = turned.iter().filter(|laps| laps.abs() > 2.0).count();
    assert!(circling > 500, "{circling} boids went round twice");
}
