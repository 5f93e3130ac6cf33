//! The GPU's reductions against the definitions, in float64.

use std::f64::consts::TAU;

use murmuration::{Metrics, Scenario, Simulation, glam::DVec3, scenario::Edges, state::Boid};

use crate::support::*;

fn offset(scenario: &Scenario, from: DVec3, to: DVec3) -> DVec3 {
    let mut offset = to - from;
    for (axis, side) in
        scenario.world.size.iter().enumerate().filter(|&(axis, _)| scenario.world.edges_along(axis) == Edges::Wrap)
    {
        offset[axis] -= side * (offset[axis] / side).round();
    }
    offset
}

/// Polarisation, milling, mean speed and mean neighbours.
fn by_definition(scenario: &Scenario, boids: &[&Boid]) -> [f64; 4] {
    let mean = |of: &dyn Fn(&Boid) -> DVec3| boids.iter().map(|boid| of(boid)).sum::<DVec3>() / boids.len() as f64;
    let mut centre = mean(&|boid| boid.position.as_dvec3());
    for (axis, side) in
        scenario.world.size.iter().enumerate().filter(|&(axis, _)| scenario.world.edges_along(axis) == Edges::Wrap)
    {
        let angle = |boid: &Boid| TAU * f64::from(boid.position[axis]) / side;
        let on_circle = mean(&|boid| DVec3::new(angle(boid).cos(), angle(boid).sin(), 0.0));
        centre[axis] = side * on_circle.y.atan2(on_circle.x) / TAU;
    }
    let heading = |boid: &Boid| boid.velocity.as_dvec3().normalize_or_zero();
    let outward =
        |boid: &Boid| Some(offset(scenario, centre, boid.position.as_dvec3())).filter(|to| to.length() > 1e-9);
    let turning = mean(&|boid| outward(boid).map_or(DVec3::ZERO, |to| to.normalize().cross(heading(boid))));
    let pace = mean(&|boid| DVec3::new(boid.velocity.as_dvec3().length(), boid.neighbours.into(), 0.0));
    [mean(&heading).length(), turning.length(), pace.x, pace.y]
}

fn metrics_of(simulation: &Simulation) -> Vec<Metrics> {
    simulation.read_metrics().wait().unwrap()
}

fn assert_as_defined(simulation: &Simulation) {
    let state = state_of(simulation);
    for (species, found) in metrics_of(simulation).into_iter().enumerate() {
        let boids: Vec<&Boid> = state.boids.iter().filter(|boid| boid.species == species).collect();
        assert_eq!(found.count as usize, boids.len());
        let expected = by_definition(simulation.scenario(), &boids);
        let found = [found.polarisation, found.milling, found.mean_speed, found.mean_neighbours].map(f64::from);
        let agree =
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5 * expected.max(1.0));
        assert!(agree, "species {species}: {found:?} is not {expected:?}");
    }
}

fn plane(edges: &str) -> Scenario {
    scenario(&format!("world = {{ size = [100, 60], edges = '{edges}' }}\nspecies.boid.count = 0"))
}

#[test]
fn metrics_follow_their_definitions() {
    for name in ["worms", "predators-2d", "predators-3d"] {
        assert_as_defined(&run(&Scenario::preset(name).unwrap(), 5));
    }
}

#[test]
fn a_large_flock_loses_no_precision() {
    assert_as_defined(&run(&changed(&plane("bounce"), &["species.boid.count=300001"]), 0));
}

#[test]
fn a_mill_is_one_across_the_seams_and_far_outside() {
    for (edges, x, y) in [("wrap", 0.0, 59.0), ("wrap", 50.0, 30.0), ("open", -3000.0, 500.0)] {
        let on_ring = |index: u8| {
            let (sine, cosine) = (std::f32::consts::TAU * f32::from(index) / 40.0).sin_cos();
            [x + 9.0 * cosine, y + 9.0 * sine, -2.0 * sine, 2.0 * cosine]
        };
        let ring = flat_state(&(0..40).map(on_ring).collect::<Vec<_>>());
        let found = metrics_of(&run_from(&plane(edges), &ring, 0))[0];
        assert!(found.milling > 0.99999 && found.polarisation < 1e-6, "{edges} at {x}, {y}: {found:?}");
    }
}

#[test]
fn metrics_are_defined_with_no_boids_one_boid_and_boids_at_rest() {
    for edges in ["wrap", "open"] {
        let measure = |boids: &[[f32; 4]]| metrics_of(&run_from(&plane(edges), &flat_state(boids), 0))[0];
        assert_eq!(measure(&[]), Metrics::default());
        let alone = measure(&[[13.7, 41.3, 0.0, 2.0]]);
        assert_eq!((alone.polarisation, alone.milling, alone.mean_speed), (1.0, 0.0, 2.0));
        let resting = measure(&[[25.0, 15.0, 0.0, 0.0], [75.0, 45.0, 0.0, 0.0]]);
        assert_eq!((resting.polarisation, resting.milling, resting.mean_speed), (0.0, 0.0, 0.0));
    }
}

#[test]
fn metrics_do_not_depend_on_where_boids_are_stored() {
    let in_cell_order = run(&Scenario::preset("predators-3d").unwrap(), 3);
    let state = state_of(&in_cell_order);
    assert_eq!(metrics_of(&in_cell_order), metrics_of(&run_from(in_cell_order.scenario(), &state, 0)));
}

#[test]
fn sampled_boids_are_counted() {
    let crowd = run(&changed(&Scenario::preset("vicsek").unwrap(), &["neighbour_budget=16"]), 1);
    let sampled = crowd.read_status().wait().unwrap().sampled;
    assert!(sampled > 0);
    assert_eq!(metrics_of(&crowd)[0].sampled, sampled);
}

#[test]
fn a_sampled_search_for_predators_to_dodge_is_counted() {
    let sky = scenario(
        "world.size = [1000, 1000]
        neighbour_budget = 16
        [species.bird]
        count = 1
        flee = { from = ['hawk'], radius = 0.001, weight = 1 }
        flight = { speed = 10, dodge = { radius = 100, time = 1 } }
        [species.hawk]
        count = 3000",
    );
    let sampled = |change| metrics_of(&run(&changed(&sky, &[change]), 1))[0].sampled;
    assert_eq!(
        [sampled("species.bird.flight.dodge.radius=100"), sampled("species.bird.flight.dodge.radius=0.001")],
        [1, 0]
    );
}
