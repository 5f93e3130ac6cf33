//! Obstacles are solid, and boids steer round them.

use murmuration::{
    Scenario, State,
    glam::{DVec3, Vec3},
    state::Boid,
};

use crate::{
    dice::{Dice, rolls},
    support::{changed, flat_state, run, run_from, scenario, state_of},
};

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
fn nobody_slides_through_a_long_thin_capsule() {
    let wire = "{ shape = 'capsule', from = [-10, -10], to = [1010, 1010], radius = 0.01 }";
    let changes = ["species.boid.count=400", "species.boid.noise=10", "world.wind=[3, -3]"];
    let pen = changed(&world("[1000, 1000]", "bounce", 10.0, wire), &changes);
    let sides = |state: State| state.boids.iter().map(|boid| boid.position.x < boid.position.y).collect::<Vec<_>>();
    assert!(sides(State::start(&pen)) == sides(state_of(&run(&pen, 600))));
}

/// One thin obstacle, and fast boids that are aimed and blown at it.
#[derive(Debug)]
struct Gauntlet {
    scenario: Scenario,
    state: State,
    centre: DVec3,
    /// From the centre to an end of a capsule.
    half_segment: DVec3,
    half_size: DVec3,
    radius: f64,
}

impl Gauntlet {
    fn roll(dice: &mut Dice) -> Self {
        let (axes, span) = (dice.pick(&[2, 3]), dice.scale(10.0, 1e4));
        let direction = |dice: &mut Dice| {
            DVec3::from_array([0, 1, 2].map(|axis| if axis < axes { dice.between(-1.0, 1.0) } else { 0.0 })).normalize()
        };
        let list = |vector: DVec3| format!("{:?}", &vector.to_array()[..axes]);
        let (edges, out) = dice.pick(&[("open", 1.0), ("open", 300.0), ("bounce", 300.0), ("wrap", 30.0)]);
        let centre = (direction(dice).abs() + 0.1) * out * span + 100.0 * span * f64::from(edges != "open");
        let centre = centre * DVec3::new(1.0, 1.0, (axes - 2) as f64);
        let (thickness, speed) = (span * dice.scale(1e-6, 1e-2), span * dice.scale(0.05, 2.0));
        let (shape, half_segment, half_size, radius) = match dice.pick(&["ball", "box", "capsule", "capsule"]) {
            "ball" => (
                format!("'ball', centre = {}, radius = {thickness}", list(centre)),
                DVec3::ZERO,
                DVec3::ZERO,
                thickness,
            ),
            "box" => {
                let thin = dice.pick(&[0, 1, axes - 1]);
                let half = DVec3::from_array([0, 1, 2].map(|axis| if axis == thin { thickness } else { span }));
                (format!("'box', centre = {}, size = {}", list(centre), list(2.0 * half)), DVec3::ZERO, half, 0.0)
            }
            _ => {
                let half = direction(dice) * span * dice.scale(1.0, 100.0);
                let ends = format!("from = {}, to = {}", list(centre - half), list(centre + half));
                (format!("'capsule', {ends}, radius = {thickness}"), half, DVec3::ZERO, thickness)
            }
        };
        let scenario = scenario(&format!(
            "obstacles = [{{ shape = {shape} }}]
            world = {{ size = {}, edges = '{edges}', wind = {} }}
            species.boid = {{ count = 1, speed = {{ min = {speed}, max = {speed} }}, noise = {}, avoid.weight = {} }}",
            list(DVec3::splat(if edges == "open" { span } else { 2.0 * centre.max_element() })),
            list(direction(dice) * speed * dice.pick(&[0.0, 0.3])),
            dice.pick(&[0, 10]),
            dice.pick(&[0, 0, 1]),
        ));
        let boids = (0..200).map(|id| {
            let aim = centre + half_segment * dice.between(-1.0, 1.0) + half_size * direction(dice);
            let heading = direction(dice);
            Boid::new(id, 0, (aim - heading * speed * dice.between(0.3, 3.0)).as_vec3(), (heading * speed).as_vec3())
        });
        Self { state: State::from_boids(boids.collect()), scenario, centre, half_segment, half_size, radius }
    }

    /// Negative inside.
    fn distance(&self, place: DVec3) -> f64 {
        let offset = place - self.centre;
        let along = (offset.dot(self.half_segment) / self.half_segment.length_squared().max(1e-300)).clamp(-1.0, 1.0);
        let beyond = (offset - along * self.half_segment).abs() - self.half_size;
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }

    /// How near a straight move comes. The distance to a convex shape has one minimum along a line.
    fn closest(&self, from: Vec3, to: Vec3) -> f64 {
        let at = |share: f64| self.distance(from.as_dvec3().lerp(to.as_dvec3(), share));
        let (low, _) = (0..80).fold((0.0, 1.0), |(low, high): (f64, f64), _| {
            let (left, right) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
            if at(left) < at(right) { (low, right) } else { (left, high) }
        });
        at(low)
    }
}

#[test]
fn no_fast_boid_crosses_a_thin_obstacle_of_any_shape_anywhere() {
    let mut would_have_crossed = 0;
    for case in rolls(13, 120, Gauntlet::roll) {
        let mut simulation = run_from(&case.scenario, &case.state, 0);
        let mut before = case.state.boids.clone();
        // Who starts within rounding of the surface may be on either side of it.
        let blur = 1e-6 * (case.centre.length() + case.half_segment.length());
        let starts_clear: Vec<_> = before.iter().map(|boid| case.distance(boid.position.as_dvec3()) > blur).collect();
        for step in 0..12 {
            simulation.run(1).unwrap();
            let after = state_of(&simulation).boids;
            for (before, after) in before.iter().zip(&after).filter(|(boid, _)| starts_clear[boid.id as usize]) {
                let closest = case.closest(before.position, after.position);
                assert!(closest > 0.0, "step {step}: {before:?} to {after:?} in {}", case.scenario.to_toml());
                would_have_crossed +=
                    u32::from(case.closest(before.position, before.position + before.velocity) <= 0.0);
            }
            before = after;
        }
    }
    assert!(would_have_crossed > 5000, "only {would_have_crossed} moves were in danger");
}

#[test]
fn nobody_creeps_through_where_a_thin_wall_meets_the_edge() {
    for (slope, speed) in [(0.05, 3.0), (0.3, 40.0), (1.0, 700.0)] {
        let wire = format!(
            "{{ shape = 'capsule', from = [0, {0}], to = [1000, {1}], radius = 1e-5 }}",
            -500.0 * slope,
            500.0 * slope
        );
        let changes =
            ["species.boid.count=300", "species.boid.avoid.weight=0", &format!("world.wind=[{0}, {0}]", -speed / 3.0)];
        let pen = changed(&world("[1000, 1000]", "bounce", speed, &wire), &changes);
        let is_above = |boid: &Boid| boid.position.y > slope * (boid.position.x - 500.0);
        let sides = |state: State| state.boids.iter().map(is_above).collect::<Vec<_>>();
        assert!(sides(State::start(&pen)) == sides(state_of(&run(&pen, 400))), "slope {slope}");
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

/// The turn away from the most urgent of all `balls`, as docs/model.md gives it, for a boid of speed 1 that looks 20 ahead.
fn avoidance(boid: &Boid, balls: &[(DVec3, f64)], wrap: Option<f64>) -> DVec3 {
    let (place, heading) = (boid.position.as_dvec3(), boid.velocity.as_dvec3().normalize());
    let threat = |&(centre, radius): &(DVec3, f64)| {
        let offset = wrap.map_or(place - centre, |side| place - centre - side * ((place - centre) / side).round());
        let closeness = (1.0 - (offset.length() - radius) / 20.0).clamp(0.0, 1.0);
        (closeness * (0.15 * closeness - heading.dot(offset.normalize())), offset.normalize())
    };
    let (urgency, normal) = balls.iter().map(threat).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    urgency.max(0.0) / 4.0 * (heading.reject_from(normal).normalize() + normal)
}

#[test]
fn among_the_most_obstacles_each_boid_heeds_the_one_that_a_search_of_all_finds() {
    for (count, axes, side, edges) in [(65_536, 2, 3000.0, "wrap"), (2500, 3, 150.0, "wrap"), (700, 2, 300.0, "open")] {
        let balls = rolls(15, count, |dice| {
            let centre =
                DVec3::from_array([0, 1, 2].map(|axis| if axis < axes { dice.between(0.0, side) } else { 0.0 }));
            (centre.as_vec3().as_dvec3(), dice.scale(0.1, 4.0))
        });
        let list = |vector: DVec3| format!("{:?}", &vector.to_array()[..axes]);
        let ball =
            |&(centre, radius): &_| format!("{{ shape = 'ball', centre = {}, radius = {radius} }},", list(centre));
        let field = world(&list(DVec3::splat(side)), edges, 1.0, &balls.iter().map(ball).collect::<String>());
        let field = changed(&field, &["species.boid.count=300", "species.boid.noise=0"]);
        let gap = |boid: &Boid| {
            balls
                .iter()
                .map(|(centre, radius)| boid.position.as_dvec3().distance(*centre) - radius)
                .fold(side, f64::min)
        };

        let (before, mut simulation) = (State::start(&field), run(&field, 1));
        let mut turned = 0;
        // One that is near enough to touch a ball also slides.
        for (before, after) in before.boids.iter().zip(state_of(&simulation).boids).filter(|(boid, _)| gap(boid) > 1.1)
        {
            let turn = avoidance(before, &balls, (edges == "wrap").then_some(side));
            let expected = (before.velocity.as_dvec3() + turn).normalize();
            assert!(after.velocity.as_dvec3().distance(expected) < 1e-3, "{before:?} to {after:?}, not {expected}");
            turned += u32::from(turn.length() > 0.01);
        }
        assert!(turned > 200, "{turned}");
        simulation.run(30).unwrap();
        assert!(before.boids.iter().chain(&state_of(&simulation).boids).all(|boid| gap(boid) > 0.0));
    }
}
