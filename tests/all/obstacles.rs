//! Obstacles are solid, and boids steer round them.

use murmuration::{Scenario, State, glam::Vec3};

use crate::support::{changed, flat_state, run, run_from, scenario, state_of};

fn world(size: &str, edges: &str, speed: f32, obstacles: &str) -> Scenario {
    scenario(&format!(
        "obstacles = [{obstacles}]
        world = {{ size = {size}, edges = '{edges}' }}
        species.boid = {{ count = 1500, speed = {{ min = {speed}, max = {speed} }}, noise = 40 }}"
    ))
}

#[test]
fn nobody_gets_through_a_thin_wall_at_any_speed() {
    let slab = |x| format!("{{ shape = 'box', centre = [{x}, 50], size = [0.01, 120] }}");
    let painted = |x: i32| {
        let pieces = (-1..41).map(|piece| {
            format!(
                "{{ shape = 'capsule', from = [{x}, {}], to = [{x}, {}], radius = 0.05 }}",
                piece as f32 * 2.5,
                (piece + 1) as f32 * 2.5
            )
        });
        pieces.collect::<Vec<_>>().join(", ")
    };
    for (edges, walls) in [("bounce", slab(60)), ("wrap", format!("{}, {}", slab(30), painted(60)))] {
        for speed in [3.0, 250.0] {
            // With no steering and a wind into the wall, only its solidity is left.
            let pen = changed(
                &world("[100, 100]", edges, speed, &walls),
                &["species.boid.avoid.weight=0", "world.wind=[1, 0]"],
            );
            let side = |x: f32| x < 60.0 && (edges == "bounce" || x > 30.0);
            let (before, after) = (State::start(&pen), state_of(&run(&pen, 40)));
            for (before, after) in before.boids.iter().zip(&after.boids) {
                assert_eq!(
                    side(before.position.x),
                    side(after.position.x),
                    "{edges} at {speed}: {before:?} to {after:?}"
                );
                assert!(after.position.cmpge(Vec3::ZERO).all() && after.position.max_element() <= 100.0);
            }
            assert!(
                before
                    .boids
                    .iter()
                    .zip(&after.boids)
                    .filter(|(before, after)| before.position.distance(after.position) > 3.0)
                    .count()
                    > 1300
            );
        }
    }
}

#[test]
fn a_start_inside_an_obstacle_ends_outside_it_and_inside_the_world() {
    let shapes = "{ shape = 'ball', centre = [50, 50, 50], radius = 30 }, { shape = 'box', centre = [80, 50, 50], size = [60, 30, 200] },
        { shape = 'capsule', from = [0, 0, 0], to = [0, 100, 0], radius = 20 }";
    let is_free = |place: Vec3| {
        place.distance(Vec3::splat(50.0)) > 30.0
            && (place.x < 50.0 || (place.y - 50.0).abs() > 15.0)
            && place.x.hypot(place.z) > 20.0
    };
    for edges in ["wrap", "bounce"] {
        let cluttered = world("[100, 100, 100]", edges, 7.0, shapes);
        assert!(State::start(&cluttered).boids.iter().all(|boid| is_free(boid.position)));
        let mut anywhere = State::start(&changed(&cluttered, &["obstacles=[]"]));
        anywhere.boids[0].position = Vec3::splat(50.0);
        let mut simulation = run_from(&cluttered, &anywhere, 0);
        for _ in 0..10 {
            simulation.run(1).unwrap();
            for boid in state_of(&simulation).boids {
                assert!(
                    is_free(boid.position)
                        && boid.position.min_element() >= 0.0
                        && boid.position.max_element() <= 100.0,
                    "{edges}: {boid:?}"
                );
            }
        }
    }
}

#[test]
fn a_boid_steers_round_a_ball_without_touching_it() {
    let ball = changed(
        &world("[200, 100]", "open", 1.0, "{ shape = 'ball', centre = [100, 50], radius = 12 }"),
        &["species.boid.noise=0"],
    );
    let mut simulation = run_from(&ball, &flat_state(&[[40.0, 50.0, 1.0, 0.0], [40.0, 56.0, 1.0, 0.0]]), 0);
    for _ in 0..130 {
        simulation.run(1).unwrap();
        assert!(
            state_of(&simulation).boids.iter().all(|boid| boid.position.distance(Vec3::new(100.0, 50.0, 0.0)) > 12.5)
        );
    }
    assert!(state_of(&simulation).boids.iter().all(|boid| boid.position.x > 95.0), "{:?}", state_of(&simulation));
}
