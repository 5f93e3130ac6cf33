//! The grid is exact, repeatable and bounded.

use murmuration::{Scenario, Simulation, State, glam::Vec3, state::Boid};

use crate::{
    engine::properties::assert_step_is_exact,
    support::{changed, flat_state, gpu, run, run_from, scenario, state_of},
};

fn flock(size: &str, count: u32, radius: f64) -> Scenario {
    scenario(&format!(
        "world.size = {size}
        [species.boid]
        count = {count}
        speed = {{ min = {speed}, max = {speed} }}
        vision.radius = {radius}
        separation = {{ radius = {}, weight = 0.05 }}
        alignment.weight = 0.02
        cohesion.weight = 0.002",
        radius / 5.0,
        speed = radius / 10.0
    ))
}

fn nearest(scenario: &Scenario, k: u32) -> Scenario {
    changed(scenario, &[&format!("species.boid.vision={{ nearest = {k} }}")])
}

fn moved(mut state: State, place: impl Fn(&Boid) -> Vec3) -> State {
    state.boids.iter_mut().for_each(|boid| boid.position = place(boid));
    state
}

fn candidates_per_boid(scenario: &Scenario, state: &State) -> u64 {
    Simulation::from_state(&gpu(), scenario, state).unwrap().profile().unwrap().candidates / state.boids.len() as u64
}

#[test]
fn boids_attract_across_a_seam_and_a_corner() {
    let pair =
        scenario("world.size = [100, 100]\n[species.boid]\ncount = 2\nvision.radius = 5\ncohesion.weight = 0.25");
    // Bystanders make it a grid of many cells, in which cell 0 has to see the last one.
    let bystanders =
        (0..400).map(|index| [20.0 + (index % 20) as f32 * 3.0, 20.0 + (index / 20) as f32 * 3.0, 0.0, 0.0]);
    for (y, pull) in [([50.0, 50.0], Vec3::new(-0.5, 0.0, 0.0)), ([1.0, 99.0], Vec3::new(-0.5, -0.5, 0.0))] {
        let boids: Vec<_> =
            [[1.0, y[0], 0.0, 0.0], [99.0, y[1], 0.0, 0.0]].into_iter().chain(bystanders.clone()).collect();
        let after = state_of(&run_from(&pair, &flat_state(&boids), 1));
        assert_eq!([after.boids[0].velocity, after.boids[1].velocity], [pull, -pull]);
    }
}

#[test]
fn offsets_keep_their_digits_everywhere_in_a_wrapping_world() {
    let (size, hair) = (1000.0_f32, 1.0 / 16384.0);
    for radius in [1, 300, 2000] {
        let pair = scenario(&format!(
            "world.size = [1000, 1000]\n[species.boid]\ncount = 2\nvision.radius = {radius}\ncohesion.weight = 1"
        ));
        let close = [(1e-5, size - hair), (250.0 - hair, 250.0), (500.0 - hair / 2.0, 500.0), (750.0 - hair, 750.0)];
        let opposite = [(0.0, 500.0), (300.0, 800.0)].into_iter().filter(|_| radius > 500);
        for (left, right) in close.into_iter().chain(opposite) {
            let after = state_of(&run_from(&pair, &flat_state(&[[left, 9.0, 0.0, 0.0], [right, 9.0, 0.0, 0.0]]), 1));
            let pull = if right - left > 500.0 { (right - size) - left } else { right - left };
            assert_eq!([after.boids[0].velocity.x, after.boids[1].velocity.x], [pull, -pull], "{left}, {radius}");
        }
    }
}

#[test]
fn worlds_of_any_size_are_exact() {
    let worlds = [
        ("[1, 1]", 1.0),
        ("[2, 2]", 1.0),
        ("[3, 3, 3]", 1.0),
        ("[10, 10]", 1.0),
        ("[1, 1]", 0.05),
        ("[1, 1]", 50.0),
        ("[10000, 1, 1]", 5.0),
    ];
    for (size, radius) in worlds {
        let scenario = flock(size, 600, radius);
        assert_step_is_exact(&scenario, &State::start(&scenario));
    }
}

#[test]
fn a_flock_in_a_huge_empty_world_is_exact_in_little_memory() {
    let huge = flock("[10000, 10000, 10000]", 6000, 0.1);
    let state = moved(State::start(&huge), |boid| boid.position / 6000.0 - 0.5);
    let after = assert_step_is_exact(&huge, &state);
    assert!(after.boids.iter().map(|boid| boid.neighbours).sum::<u32>() > 6000);
    assert!(run(&huge, 0).bytes() < 128 * 6000);
}

#[test]
fn a_flock_far_outside_an_open_world_is_exact_and_no_slower() {
    let open = changed(&flock("[60, 60]", 12_000, 1.0), &["world.edges=open"]);
    for scenario in [nearest(&open, 7), open] {
        let (inside, outside) = (
            State::start(&scenario),
            moved(State::start(&scenario), |boid| boid.position + Vec3::new(-5000.0, 777.0, 0.0)),
        );
        assert_step_is_exact(&scenario, &outside);
        assert!(candidates_per_boid(&scenario, &outside) < 2 * candidates_per_boid(&scenario, &inside));
    }
}

#[test]
fn the_nearest_are_exact_for_a_straggler_a_tight_flock_and_a_scattered_one() {
    let open = nearest(&changed(&flock("[40, 40, 40]", 12_000, 2.0), &["world.edges=open"]), 7);
    let usual = candidates_per_boid(&open, &State::start(&open));
    let straggler =
        moved(
            State::start(&open),
            |boid| if boid.id == 11_999 { Vec3::new(900.0, 20.0, -300.0) } else { boid.position },
        );
    let tight =
        moved(State::start(&open), |boid| if boid.id % 100 == 0 { boid.position } else { boid.position / 30.0 });
    let scattered = moved(State::start(&open), |boid| (boid.position - 20.0) * 30.0);
    for state in [straggler, tight, scattered] {
        assert_step_is_exact(&open, &state);
        assert_step_is_exact(&changed(&open, &["species.boid.vision.angle=200"]), &state);
        let candidates = candidates_per_boid(&open, &state);
        assert!(candidates < 10 * usual, "{candidates} against {usual}");
    }
}

/// Each straggler has a whole face of the flock at nearly one distance.
#[test]
fn a_search_for_the_nearest_that_is_put_off_is_exact() {
    let scenario = changed(&nearest(&flock("[300, 300, 300]", 50_000, 10.0), 7), &["world.edges=open"]);
    let away = |boid: &Boid| if boid.id >= 49_980 { Vec3::X * 3e5 * (boid.id - 49_979) as f32 } else { Vec3::ZERO };
    let state = moved(State::start(&scenario), |boid| boid.position * Vec3::new(1e-3, 1.0, 1.0) + away(boid));
    let few = changed(&scenario, &["neighbour_budget=1000"]);
    let [budgeted, exact] =
        [few, changed(&scenario, &["neighbour_budget=0"])].map(|scenario| run_from(&scenario, &state, 1));
    assert!(state_of(&budgeted) == state_of(&exact));
}

#[test]
fn nearest_above_the_count_takes_everyone() {
    let few = nearest(&flock("[50, 50]", 5, 1.0), 16);
    assert!(assert_step_is_exact(&few, &State::start(&few)).boids.iter().all(|boid| boid.neighbours == 4));
}

#[test]
fn ties_for_the_nearest_go_to_the_lower_id() {
    let ring = scenario("world.size = [64, 64]\n[species.boid]\ncount = 0\nvision.nearest = 1\ncohesion.weight = 1");
    let corners = [[34.0, 32.0, 0.0, 0.0], [32.0, 34.0, 0.0, 0.0], [30.0, 32.0, 0.0, 0.0], [32.0, 30.0, 0.0, 0.0]];
    for first in 0..4 {
        let boids: Vec<_> =
            [[32.0, 32.0, 0.0, 0.0]].into_iter().chain(corners.into_iter().cycle().skip(first).take(4)).collect();
        let state = flat_state(&boids);
        assert_eq!(
            state_of(&run_from(&ring, &state, 1)).boids[0].velocity,
            state.boids[1].position - state.boids[0].position
        );
    }
}

#[test]
fn each_id_steps_once_at_any_count() {
    for count in [0, 1, 63, 65, 257, 513, 65_537] {
        let drifting = scenario(&format!(
            "world = {{ size = [256, 256], edges = 'open', wind = [1, 0] }}\nspecies.boid.count = {count}"
        ));
        let (before, after) = (State::start(&drifting), state_of(&run(&drifting, 1)));
        assert_eq!(after.boids.len(), count);
        for (before, after) in before.boids.iter().zip(&after.boids) {
            assert_eq!((after.id, after.velocity), (before.id, before.velocity + Vec3::X));
            assert_eq!(after.position, before.position + after.velocity);
        }
    }
}

#[test]
fn bytes_depend_on_the_state_by_id_alone() {
    let sampling =
        changed(&Scenario::preset("meadow").unwrap().scaled_to(4000), &["neighbour_budget=24", "worms.rate=1"]);
    let clumped =
        changed(&flock("[30, 30]", 5000, 1.0), &["species.boid.start={ size = [0.5, 0.5] }", "neighbour_budget=2048"]);
    for (scenario, samples) in
        [(sampling, true), (clumped, true), (Scenario::preset("starlings").unwrap().scaled_to(2000), false)]
    {
        let whole = run(&scenario, 12);
        assert_eq!(whole.read_status().wait().unwrap().most_sampled > 0, samples);
        // A new upload is in id order, whatever order the steps before it left.
        let in_pieces = [1, 4, 7]
            .into_iter()
            .fold(State::start(&scenario), |state, steps| state_of(&run_from(&scenario, &state, steps)));
        assert!(state_of(&whole) == in_pieces);

        let (mut embedded, mut encoder) =
            (run(&scenario, 0), gpu().device().create_command_encoder(&Default::default()));
        (0..12).for_each(|_| embedded.encode_step(&mut encoder).unwrap());
        gpu().queue().submit([encoder.finish()]);
        assert!(state_of(&embedded) == in_pieces);
    }
}

#[test]
fn a_cell_that_takes_several_rounds_of_merging_is_ordered_by_the_state_alone() {
    // On either side of the count at which the rounds change their size.
    for count in [70_000, (1 << 20) + 1] {
        let scenario = changed(&flock("[2000, 2000]", count, 1.0), &["neighbour_budget=16"]);
        let in_clump =
            |boid: &Boid| boid.position / if boid.id < 70_000 { 50_000.0 } else { 1.0 } + Vec3::new(0.3, 0.3, 0.0);
        let start = moved(State::start(&scenario), in_clump);
        let halfway = state_of(&run_from(&scenario, &start, 1));
        assert!(state_of(&run_from(&scenario, &start, 2)) == state_of(&run_from(&scenario, &halfway, 1)), "{count}");
    }
}

#[test]
fn a_million_boids_at_one_point_take_bounded_work_and_part() {
    let crowd = changed(&flock("[229, 229]", 1_000_000, 1.0), &["neighbour_budget=32"]);
    let mut simulation = run_from(&crowd, &moved(State::start(&crowd), |_| Vec3::new(100.0, 100.0, 0.0)), 1);
    assert_eq!(simulation.read_status().wait().unwrap().sampled, 1_000_000);
    let after = state_of(&simulation);
    assert!(
        after
            .boids
            .iter()
            .zip(0..)
            .all(|(boid, id)| boid.id == id && boid.neighbours.abs_diff(1_000_000) <= 1_000_000 / 32)
    );
    assert!(after.boids.iter().all(|boid| (boid.position.distance(Vec3::new(100.0, 100.0, 0.0)) - 0.1).abs() < 1e-4));
    assert!(simulation.profile().unwrap().candidates <= 32 * 1_000_000);
}

#[test]
fn a_clump_bounds_the_search_for_the_nearest_and_for_predators() {
    let hunted = [
        "species.boid.flee={ from = ['boid'], radius = 1, weight = 0.001 }",
        "species.boid.catch={ prey = ['boid'], radius = 0 }",
    ];
    let still = changed(&flock("[50, 50]", 20_000, 1.0), &["neighbour_budget=128", "species.boid.speed={ max = 0 }"]);
    for (scenario, searches) in [(nearest(&still, 7), 1), (changed(&still, &hunted), 3)] {
        let clump = moved(State::start(&scenario), |_| Vec3::new(7.0, 7.0, 0.0));
        assert_eq!(run_from(&scenario, &clump, 1).read_status().wait().unwrap().sampled, 20_000);
        assert!(candidates_per_boid(&scenario, &clump) <= 128 * searches);
    }
}

#[test]
fn a_loner_is_not_sampled_for_sharing_a_thread_with_a_crowd() {
    let crowd = changed(&flock("[100, 100]", 1000, 1.0), &["neighbour_budget=64"]);
    // With the lowest x it has the first slot, and one of the crowd has the second.
    let state = moved(State::start(&crowd), |boid| Vec3::new(if boid.id == 0 { 50.0 } else { 52.5 }, 50.5, 0.0));
    assert_eq!(run_from(&crowd, &state, 1).read_status().wait().unwrap().sampled, 999);
}

#[test]
fn nobody_is_sampled_with_an_eighth_of_the_budget_in_range() {
    for (size, spread) in [("[20, 20]", 1.0), ("[900, 900]", 45.0), ("[9, 9, 9]", 1.0), ("[360, 360, 360]", 40.0)] {
        let exact = changed(&flock(size, 20_000, 1.0), &["neighbour_budget=0"]);
        let state = moved(State::start(&exact), |boid| boid.position / spread);
        let most = state_of(&run_from(&exact, &state, 1)).boids.iter().map(|boid| boid.neighbours).max().unwrap();
        let bounded = changed(&exact, &[&format!("neighbour_budget={}", 8 * most)]);
        assert_eq!(run_from(&bounded, &state, 1).read_status().wait().unwrap().sampled, 0, "{size}");
    }
}

#[test]
fn a_sample_favours_no_direction() {
    // The radius is larger than the world, so everyone is a neighbour and the true mean offset is near zero.
    let all = scenario(
        "neighbour_budget = 200\nworld.size = [1, 1]\n[species.boid]\ncount = 10000\nvision.radius = 5\ncohesion.weight = 1",
    );
    let before = State::start(&all);
    let after = state_of(&run(&all, 1));
    let pulls: Vec<Vec3> =
        before.boids.iter().zip(&after.boids).map(|(before, after)| after.velocity - before.velocity).collect();
    assert!((pulls.iter().sum::<Vec3>() / 10_000.0).length() < 0.003);
    assert!(pulls.iter().all(|pull| pull.length() < 0.08));
    assert!(after.boids.iter().all(|boid| boid.neighbours.abs_diff(9999) <= 50));
}

#[test]
fn a_budget_of_zero_is_exact_in_a_crowd_and_in_a_large_flock() {
    let crowd = changed(&flock("[40, 40]", 3000, 1.0), &["neighbour_budget=0", "species.boid.start={ size = [1, 1] }"]);
    assert_step_is_exact(&crowd, &State::start(&crowd));

    let large = flock("[300, 300]", 200_000, 1.0);
    assert!(state_of(&run(&changed(&large, &["neighbour_budget=0"]), 1)) == state_of(&run(&large, 1)));
}

#[test]
fn a_held_attractor_is_sampled_and_the_flock_recovers() {
    let free = changed(
        &flock("[30, 30]", 1500, 1.0),
        &["neighbour_budget=256", "species.boid.speed={ min = 0.3, max = 0.3 }"],
    );
    let mut simulation = run(
        &changed(
            &free,
            &["pointer={ radius = 99, weight = -1, position = [15, 15] }", "species.boid.separation.weight=0"],
        ),
        80,
    );
    assert!(simulation.read_status().wait().unwrap().sampled > 1400);
    simulation.set_scenario(&free).unwrap();
    simulation.run(60).unwrap();
    assert_eq!(simulation.read_status().wait().unwrap().sampled, 0);
}

#[test]
fn the_benchmark_scenarios_keep_their_counts_of_work() {
    for (name, most_bytes, most_candidates) in [("sparse-2d", 96, 2.9), ("dense-2d", 96, 2.0), ("dense-3d", 128, 3.7)] {
        let text =
            std::fs::read_to_string(crate::support::project_path(&format!("benches/scenarios/{name}.toml"))).unwrap();
        let mut simulation = run(&scenario(&text).scaled_to(50_000), 0);
        let profile = simulation.profile().unwrap();
        assert!(simulation.bytes() <= most_bytes * 50_000, "{name}");
        assert!(
            (1.0..=most_candidates).contains(&(profile.candidates as f64 / profile.neighbours as f64)),
            "{name}: {profile:?}"
        );
    }
}
