//! The presets that are our own fly smoothly, and stay themselves at any size.

use murmuration::{Scenario, glam::Vec3};

use crate::support::{run, state_of};

#[test]
fn boids_seldom_turn_and_turn_straight_back() {
    for name in ["meadow", "reef", "starlings"] {
        let mut simulation = run(&Scenario::preset(name).unwrap().scaled_to(2600), 300);
        let headings: Vec<Vec<Vec3>> = (0..12)
            .map(|_| {
                simulation.run(1).unwrap();
                state_of(&simulation).boids.iter().map(|boid| boid.velocity.normalize()).collect()
            })
            .collect();
        let jitters = headings.windows(3).flat_map(|steps| {
            (0..steps[0].len()).map(|boid| {
                let [first, second] = [0, 1].map(|step| steps[step + 1][boid] - steps[step][boid]);
                first.length().min(second.length()) > 2_f32.to_radians() && first.dot(second) < 0.0
            })
        });
        let share = jitters.filter(|&is_jitter| is_jitter).count() as f32 / (10 * headings[0].len()) as f32;
        assert!(share < 0.02, "{name}: {share}");
    }
}

#[test]
fn margins_narrow_before_they_fill_a_smaller_world() {
    let margin = |name: &str, count| {
        let world = Scenario::preset(name).unwrap().scaled_to(count).world;
        (world.walls.unwrap().margin, world.size[1])
    };
    let (full, height) = margin("starlings", 200_000);
    for count in [100, 5000] {
        let (narrow, low) = margin("starlings", count);
        assert!((narrow / low - full / height).abs() < 1e-9);
    }
    assert_eq!([margin("starlings", 2_000_000).0, margin("reef", 1000).0], [full, 90.0]);
    assert!((margin("reef", 20).0 / margin("reef", 20).1 - 0.25).abs() < 1e-9);

    let small = Scenario::preset("starlings").unwrap().scaled_to(2000);
    let boids = state_of(&run(&small, 300)).boids;
    let inside = boids.iter().filter(|boid| (0.0..small.world.size[1] as f32).contains(&boid.position.y)).count();
    assert!(inside > 1900, "only {inside} are within the world's height");
}
