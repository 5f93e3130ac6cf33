//! Rules on a few boids, against numbers worked out on paper.

use murmuration::{Error, Scenario, Simulation, State, glam::Vec3, state::Boid};

use crate::support::{changed, flat_state, gpu, run, run_from, scenario, state_of};

fn plain() -> Scenario {
    scenario("world.size = [100, 100]\n[species.boid]\ncount = 3\nvision.radius = 10")
}

#[test]
fn each_rule_alone_on_three_boids() {
    // The others lie at (3, 4) and (0, -2) from the first.
    let three = flat_state(&[[50.0, 50.0, 1.0, 0.0], [53.0, 54.0, 0.0, 2.0], [50.0, 48.0, 3.0, 2.0]]);
    let rules = [
        ("species.boid.separation={ radius = 6, weight = 0.5 }", [-1.5, -1.0]),
        ("species.boid.separation={ radius = 6, weight = 1, falloff = 'inverse' }", [-0.12, 0.34]),
        ("species.boid.separation={ radius = 6, weight = 1, falloff = 'spring', average = true }", [-0.3, 1.6]),
        ("species.boid.separation={ radius = 4, weight = 1, falloff = 'exponential' }", [0.0, 1.0]),
        ("species.boid.alignment={ weight = 0.5 }", [0.25, 1.0]),
        ("species.boid.alignment={ weight = 1, mode = 'mean' }", [1.5, 2.0]),
        ("species.boid.alignment={ weight = 1, mode = 'unit' }", [0.6, 0.8]),
        ("species.boid.cohesion={ weight = 2 }", [3.0, 2.0]),
        ("species.boid.flee={ from = ['boid'], radius = 3, weight = 1, falloff = 'sidestep' }", [-2.0, 3.0]),
        ("species.boid.cruise={ speed = 3, weight = 0.25 }", [0.5, 0.0]),
        ("species.boid.drag=0.25", [-0.25, 0.0]),
        ("pointer={ radius = 8, weight = 1, falloff = 'spring', position = [45, 50] }", [3.0, 0.0]),
        ("world={ size = [55, 100], walls = { margin = 7, weight = 0.25 } }", [-0.5, 0.0]),
        ("world={ size = [120, 80], centre_pull = 0.1, wind = [0.5, 0] }", [1.5, -1.0]),
    ];
    for (rule, [x, y]) in rules {
        let mut simulation = run_from(&changed(&plain(), &[rule]), &three, 0);
        simulation.inspect(Some(0));
        simulation.run(1).unwrap();
        let force = state_of(&simulation).boids[0].velocity - three.boids[0].velocity;
        assert!(force.abs_diff_eq(Vec3::new(x, y, 0.0), 1e-5), "{rule}: {force}");

        let seen = simulation.read_status().wait().unwrap().inspection.unwrap();
        let reported: Vec3 = seen.forces.iter().map(|(_, force)| force).sum();
        assert!(seen.neighbours == 2 && reported.abs_diff_eq(force, 1e-5), "{rule}: {seen:?}");
    }
}

#[test]
fn coincident_boids_part_in_opposite_directions() {
    for (falloff, strength) in [("linear", 2.0), ("inverse", 0.5), ("spring", 2.0), ("exponential", 1.0)] {
        let parting = changed(
            &plain(),
            &[&format!("species.boid.separation={{ radius = 4, weight = 1, falloff = '{falloff}' }}")],
        );
        let after = state_of(&run_from(&parting, &flat_state(&[[50.0, 50.0, 1.0, 0.0]; 2]), 1));
        let [first, second] = [0, 1].map(|id| after.boids[id].velocity - Vec3::X);
        assert!(
            first.abs_diff_eq(-second, 1e-5) && (first.length() - strength).abs() < 1e-5,
            "{falloff}: {first}, {second}"
        );
    }
}

#[test]
fn several_coincident_boids_of_two_species_part_alike_with_any_vision() {
    let kicks = |vision: &str| -> Vec<Vec3> {
        let rules = format!(
            "count = 0, flocks_with = ['a', 'b'], vision = {vision}, separation = {{ radius = 4, weight = 1 }}"
        );
        let both = scenario(&format!("world.size = [100, 100]\nspecies.a = {{ {rules} }}\nspecies.b = {{ {rules} }}"));
        let mut state = flat_state(&[[0.0, 50.0, 1.0, 0.0]; 5]);
        state.boids[3..].iter_mut().for_each(|boid| boid.species = 1);
        state_of(&run_from(&both, &state, 1)).boids.iter().map(|boid| boid.velocity - Vec3::X).collect()
    };
    let within = kicks("{ radius = 9 }");
    assert!(within.iter().sum::<Vec3>().length() < 1e-5 && within.iter().all(|kick| kick.length() > 0.01));
    assert!(kicks("{ nearest = 4 }").iter().zip(&within).all(|(nearest, within)| nearest.abs_diff_eq(*within, 1e-5)));
    assert_eq!(kicks("{ radius = 0 }"), [Vec3::ZERO; 5]);
}

#[test]
fn a_boid_that_would_stop_keeps_its_heading_or_finds_one() {
    let stopping = changed(&plain(), &["species.boid.drag=1", "species.boid.speed.min=2"]);
    let after = state_of(&run_from(&stopping, &flat_state(&[[10.0, 10.0, 0.0, -5.0], [60.0, 60.0, 0.0, 0.0]]), 1));
    assert!(after.boids[0].velocity.abs_diff_eq(Vec3::new(0.0, -2.0, 0.0), 1e-6));
    assert!((after.boids[1].velocity.length() - 2.0).abs() < 1e-5);
}

#[test]
fn a_boid_that_wants_to_reverse_picks_a_side() {
    for size in ["[100, 100]", "[100, 100, 100]"] {
        let turning =
            changed(&plain(), &[&format!("world.size={size}"), "species.boid.drag=2", "species.boid.max_turn=60"]);
        let velocity = state_of(&run_from(&turning, &flat_state(&[[50.0, 50.0, 2.0, 0.0]]), 1)).boids[0].velocity;
        assert!((velocity.x - 1.0).abs() < 1e-5 && (velocity.length() - 2.0).abs() < 1e-5, "{velocity}");
    }
}

#[test]
fn a_step_longer_than_the_world_ends_inside_it() {
    let fast = flat_state(&[[10.0, 10.0, 1050.0, -330.0], [0.0, 50.0, -1e-9, 0.0]]);
    let wrapped = state_of(&run_from(&plain(), &fast, 1));
    assert_eq!(
        [wrapped.boids[0].position, wrapped.boids[1].position],
        [Vec3::new(60.0, 80.0, 0.0), Vec3::new(0.0, 50.0, 0.0)]
    );
    let bounced = state_of(&run_from(&changed(&plain(), &["world.edges=bounce"]), &fast, 1)).boids[0];
    assert_eq!((bounced.position, bounced.velocity), (Vec3::new(60.0, 80.0, 0.0), Vec3::new(1050.0, -330.0, 0.0)));
}

#[test]
fn a_step_that_float32_would_lose_is_refused() {
    let far = changed(&plain(), &["world.edges=open", "dt=0.016666"]);
    let error = Simulation::from_state(&gpu(), &far, &flat_state(&[[1e6, 0.0, 1.0, 0.0]])).unwrap_err();
    assert!(matches!(&error, Error::State(message) if message.contains("beyond float32")), "{error}");
    assert!(state_of(&run_from(&far, &flat_state(&[[1e4, 0.0, 1.0, 0.0]]), 1)).boids[0].position.x > 1e4);
}

#[test]
fn speeds_without_limit_stay_finite() {
    let runaway = changed(&plain(), &["species.boid.drag=-1000", "species.boid.count=40", "world.edges=open"]);
    assert!(
        state_of(&run(&runaway, 60))
            .boids
            .iter()
            .all(|boid| boid.position.is_finite() && boid.velocity.length() > 1e14)
    );
}

#[test]
fn the_scenarios_pointer_can_be_moved() {
    let shy = changed(&plain(), &["pointer={ radius = 8, weight = 1 }"]);
    let mut simulation =
        run_from(&shy, &State::from_boids(vec![Boid::new(0, 0, Vec3::new(50.0, 50.0, 0.0), Vec3::ZERO)]), 1);
    assert_eq!(state_of(&simulation).boids[0].velocity, Vec3::ZERO);
    simulation.set_pointer(Some(Vec3::new(50.0, 47.0, 0.0)));
    simulation.run(1).unwrap();
    assert_eq!(state_of(&simulation).boids[0].velocity, Vec3::new(0.0, 3.0, 0.0));
}
