//! Landing, sitting and taking off.

use murmuration::{
    Scenario, Simulation, State,
    glam::{Mat4, Vec3},
    state::{Boid, Checkpoint},
};

use crate::{
    scenery::models::{cube, obj, surface},
    support::*,
};

const WIRE: &str = "{ shape = 'capsule', from = [10, 20, 30], to = [50, 20, 30], radius = 0.05, perch = true }";
const SHELF: &str = "{ shape = 'box', centre = [30, 29, 30], size = [24, 2, 24], perch = true }";

/// Birds all over a world of 60 by 40 by 60, which soon want to sit for good.
fn roosting(obstacles: &[&str], changes: &[&str]) -> Scenario {
    let birds = scenario(&format!(
        "dt = 0.1
        obstacles = [{}]
        world = {{ size = [60, 40, 60], edges = 'bounce' }}
        [species.bird]
        count = 50
        speed = {{ min = 4, max = 6 }}
        max_turn = 120
        vision.radius = 2.5
        separation = {{ radius = 1, weight = 2 }}
        alignment.weight = 1
        perch = {{ urge = 1, rest = [1e6, 1e6], spacing = 0.5 }}",
        obstacles.join(", ")
    ));
    changed(&birds, changes)
}

fn sitters(state: &State) -> Vec<Boid> {
    let marked = state.boids.iter().zip(&state.attributes["perched"]);
    marked.filter(|(_, perched)| **perched == 1.0).map(|(boid, _)| *boid).collect()
}

#[track_caller]
fn assert_at_rest_and_apart(sitters: &[Boid], spacing: f32) {
    for (index, one) in sitters.iter().enumerate() {
        assert_eq!(one.velocity, Vec3::ZERO, "{one:?}");
        let nearest = sitters[..index].iter().map(|other| other.position.distance(one.position));
        assert!(nearest.fold(f32::MAX, f32::min) >= spacing, "{one:?}");
    }
}

#[test]
fn birds_reach_the_top_of_each_kind_of_perch_from_anywhere_and_sit_apart() {
    let ball = "{ shape = 'ball', centre = [30, 20, 30], radius = 8, perch = true }";
    let no_perch = "{ shape = 'box', centre = [50, 5, 50], size = [9, 4, 9] }";
    type Holds = fn(Vec3) -> bool;
    let tops: [(&str, Holds); 3] = [
        (WIRE, |at| at.with_x(0.0).distance(Vec3::new(0.0, 20.05, 30.0)) < 0.002 && (10.0..50.0).contains(&at.x)),
        (SHELF, |at| (at.y - 30.0).abs() < 0.002 && (at - 30.0).abs().max_element() < 12.0),
        (ball, |at| (at.distance(Vec3::new(30.0, 20.0, 30.0)) - 8.0).abs() < 0.002 && at.y > 26.0),
    ];
    for (perch, is_on_top) in tops {
        let (mut simulation, mut last) = (run(&roosting(&[no_perch, perch], &[]), 0), None::<State>);
        for _ in 0..50 {
            simulation.run(10).unwrap();
            let state = state_of(&simulation);
            // Nobody jumps to its place.
            for (now, before) in state.boids.iter().zip(last.iter().flat_map(|last| &last.boids)) {
                assert!(now.position.distance(before.position) < 6.1, "{perch}: {before:?} {now:?}");
            }
            last = Some(state);
        }
        let sitters = sitters(&last.unwrap());
        assert_eq!(sitters.len(), 50, "{perch}");
        assert_at_rest_and_apart(&sitters, 0.5);
        assert!(sitters.iter().all(|boid| is_on_top(boid.position)), "{perch}: {sitters:?}");
    }
}

#[test]
fn on_a_mesh_they_sit_on_its_own_triangles_and_never_under_them() {
    // A thin slab, and beside it a roof of 37° and a wall.
    let slab = cube(Mat4::from_translation(Vec3::new(-10.0, 0.0, 0.0)) * Mat4::from_scale(Vec3::new(6.0, 0.02, 8.0)));
    let roof = surface(2, |u, v| Vec3::new(16.0 * u, 6.0 - 12.0 * (u - 0.5).abs(), 16.0 * v - 8.0));
    let wall = surface(1, |u, v| Vec3::new(-2.0, 6.0 * u, 16.0 * v - 8.0));
    let folder = Folder::new();
    folder.write("own.obj", obj(&[slab, roof, wall].concat()));
    let text = roosting(&[], &["species.bird.count=200"]).to_toml();
    folder.write(
        "own.toml",
        text + "[[obstacles]]\nshape = 'mesh'\nfile = 'own.obj'\ncentre = [30, 4.99, 30]\nperch = true",
    );
    let mut simulation = run(&Scenario::from_file(folder.path("own.toml")).unwrap(), 600);
    let state = state_of(&simulation);
    assert!(sitters(&state).len() > 190, "{}", sitters(&state).len());
    assert_at_rest_and_apart(&sitters(&state), 0.5);
    for Vec3 { x, y, .. } in sitters(&state).iter().map(|boid| boid.position - Vec3::new(30.0, 2.0, 30.0)) {
        let top = if x < -3.0 { 0.02 } else { 6.0 - 0.75 * (x - 8.0).abs() };
        assert!((y - top).abs() < 0.003, "{x} {y}");
    }

    // They leave it as smoothly, though its distance field holds them.
    let restless = changed(simulation.scenario(), &["species.bird.perch={ urge = 0, rest = [0, 0], spacing = 0.5 }"]);
    simulation.set_scenario(&restless).unwrap();
    let mut last = state;
    for _ in 0..30 {
        simulation.run(1).unwrap();
        let state = state_of(&simulation);
        for (now, before) in state.boids.iter().zip(&last.boids) {
            assert!(
                now.position.distance(before.position) < 0.11 * now.velocity.length().max(1.0),
                "{before:?} {now:?}"
            );
        }
        last = state;
    }
    assert!(sitters(&last).is_empty());
}

#[test]
fn a_full_wire_leaves_the_rest_flying_and_two_species_keep_the_wider_room() {
    let state = state_of(&run(&roosting(&[WIRE], &["species.bird.count=200"]), 500));
    assert!((56..=81).contains(&sitters(&state).len()), "{}", sitters(&state).len());
    assert_at_rest_and_apart(&sitters(&state), 0.5);

    let crows = "species.crow={ count = 5, speed.min = 5, perch = { urge = 1, rest = [1e6, 1e6], spacing = 3 } }";
    let sitters = sitters(&state_of(&run(&roosting(&[SHELF], &["species.bird.count=200", crows]), 700)));
    assert_eq!(sitters.len(), 205);
    assert_at_rest_and_apart(&sitters, 0.5);
    for crow in &sitters[200..] {
        assert_eq!(sitters.iter().filter(|other| other.position.distance(crow.position) < 3.0).count(), 1);
    }
}

#[test]
fn the_urge_is_a_chance_that_can_be_keyed_and_each_stays_as_long_as_its_rest_says() {
    let floor = "{ shape = 'box', centre = [30, -1, 30], size = [60, 2, 60], perch = true }";
    let pulse =
        "timeline=[{ key = 'species.bird.perch.urge', steps = [0, 50, 100], values = [0, 0.1, 0], ease = 'hold' }]";
    let birds = roosting(&[floor], &["species.bird.count=1000", "species.bird.perch.rest=[2, 6]", pulse]);
    let (mut simulation, mut steps_sat) = (run(&birds, 60), vec![0.0; 1000]);
    assert!(sitters(&state_of(&simulation)).len() < 10);
    for _ in 0..400 {
        simulation.run(1).unwrap();
        steps_sat.iter_mut().zip(&state_of(&simulation).attributes["perched"]).for_each(|(sum, now)| *sum += now);
    }
    steps_sat.retain(|&steps| steps > 0.0);
    // 1 - exp(-0.5) of them, within three standard deviations.
    assert!((347..440).contains(&steps_sat.len()), "{}", steps_sat.len());
    steps_sat.sort_by(f32::total_cmp);
    let [least, median, most] = [0, steps_sat.len() / 2, steps_sat.len() - 1].map(|rank| steps_sat[rank]);
    assert!(
        (20.0..23.0).contains(&least) && (36.0..44.0).contains(&median) && (57.0..=60.0).contains(&most),
        "{steps_sat:?}"
    );
}

/// Sixty birds that a file has put along the wire, and a hawk that hovers at one end of it.
fn on_the_wire(changes: &[&str]) -> Simulation {
    let hawk =
        ["species.hawk={ count = 1, speed.max = 0 }", "species.bird.flee={ from = ['hawk'], radius = 3, weight = 1 }"];
    let birds = roosting(&[WIRE], &[&hawk[..], &["species.bird.perch.urge=0"], changes].concat());
    let bird = |id: u8| Boid::new(id.into(), 0, Vec3::new(11.0 + 0.6 * f32::from(id), 20.06, 30.0), Vec3::ZERO);
    let hawk = Boid::new(60, 1, Vec3::new(9.0, 20.0, 30.0), Vec3::ZERO);
    let mut state = State::from_boids((0..60).map(bird).chain([hawk]).collect());
    state.attributes.insert("perched".to_owned(), [vec![1.0; 60], vec![0.0]].concat());
    run_from(&birds, &state, 0)
}

#[test]
fn a_hawk_puts_up_the_nearest_and_their_alarm_runs_down_the_wire() {
    for (vision, reaches_the_end) in
        [("{ radius = 2.5 }", true), ("{ nearest = 7 }", true), ("{ radius = 0.1 }", false)]
    {
        let (mut simulation, mut left_at) = (on_the_wire(&[&format!("species.bird.vision={vision}")]), [0.0; 60]);
        for _ in 0..150 {
            simulation.run(1).unwrap();
            left_at.iter_mut().zip(&state_of(&simulation).attributes["perched"]).for_each(|(sum, now)| *sum += now);
        }
        assert!(left_at[0] <= 2.0, "{vision}: {left_at:?}");
        assert_eq!(left_at[59] < 150.0, reaches_the_end, "{vision}: {left_at:?}");
        if reaches_the_end {
            assert!(left_at.iter().step_by(10).is_sorted_by(|one, next| **one + 3.0 < **next), "{vision}: {left_at:?}");
        }
    }
}

#[test]
fn those_that_a_file_has_seated_stay_there_and_those_that_start_perched_are_put_on_a_perch() {
    let mut simulation = on_the_wire(&["species.bird.flee.radius=0"]);
    let seated = sitters(&state_of(&simulation));
    simulation
        .set_scenario(&changed(simulation.scenario(), &["species.bird.count=90", "species.bird.perch.urge=1"]))
        .unwrap();
    simulation.run(400).unwrap();
    let all = sitters(&state_of(&simulation));
    assert!(all.len() > 61 && all[..60] == seated[..], "{all:?}");
    assert_at_rest_and_apart(&all, 0.499);

    let sitters = sitters(&state_of(&run(&roosting(&[SHELF], &["species.bird.attributes.perched=1"]), 10)));
    assert!(sitters.len() == 50 && sitters.iter().all(|boid| (boid.position.y - 30.0).abs() < 0.002), "{sitters:?}");
    assert_at_rest_and_apart(&sitters, 0.5);
}

#[test]
fn sitters_ride_a_perch_that_moves_and_the_dead_give_up_their_places() {
    let track = "timeline=[{ key = 'obstacles.0.centre', steps = [10, 110], values = [[30, 29, 30], [40, 9, 30]] }]";
    let mut simulation = run(&roosting(&[SHELF], &["species.bird.attributes.perched=1", track]), 10);
    let before = sitters(&state_of(&simulation));
    simulation.run(110).unwrap();
    let after = sitters(&state_of(&simulation));
    assert_eq!(after.len(), 50);
    let moved = |(now, then): (&Boid, &Boid)| (now.position - then.position).distance(Vec3::new(10.0, -20.0, 0.0));
    assert!(after.iter().zip(&before).map(moved).all(|error| error < 0.001));

    // Each lives for 300 steps, and the wire is full well before the first has died.
    let mortal = roosting(&[WIRE], &["species.bird.count=0", "species.bird.arrivals=6", "species.bird.lifespan=30"]);
    let sitters = sitters(&state_of(&run(&mortal, 900)));
    assert!(sitters.len() > 25 && sitters.iter().all(|boid| boid.id > 350), "{}", sitters.len());
    assert_at_rest_and_apart(&sitters, 0.5);
}

#[test]
fn a_roost_repeats_and_resumes_to_the_byte_whatever_it_looks_like() {
    let restless = ["species.bird.count=300", "species.bird.perch.rest=[1, 4]", "species.bird.flight.speed=5"];
    let birds = roosting(&[WIRE, SHELF], &[&restless[..], &["species.bird.look.shape=bird"]].concat());
    let mut bytes = Vec::new();
    Checkpoint::new(birds.clone(), state_of(&run(&birds, 130))).write(&mut bytes).unwrap();
    let Checkpoint { scenario, state, .. } = Checkpoint::read(&bytes[..], "test").unwrap();
    let whole = state_of(&run(&birds, 200));
    assert!(state_of(&run_from(&scenario, &state, 70)) == whole && sitters(&whole).len() > 20);
    let plain = state_of(&run(&roosting(&[WIRE, SHELF], &[&restless[..], &["look.sky.terrain=land"]].concat()), 200));
    assert!((plain.boids, plain.attributes) == (whole.boids, whole.attributes));
}

#[test]
fn perching_needs_a_third_dimension_and_says_when_there_is_nowhere_to_land() {
    let flat = "world.size = [9, 9]\nspecies.bird = { count = 1, perch = { urge = 1, spacing = 1 } }";
    assert_mentions(&Scenario::from_toml(flat, "test").unwrap_err().to_string(), &["species.bird.perch", "3D"]);
    let homeless = roosting(&[], &[]);
    assert_mentions(&homeless.warnings()[0].to_string(), &["nowhere to land"]);
    assert!(sitters(&state_of(&run(&homeless, 100))).is_empty());
}

#[test]
fn the_manuals_sparrows_sit_on_the_wire_and_the_lawn() {
    let text = include_str!("../../../docs/landing.md").split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let sitters = sitters(&state_of(&run(&scenario(text), 500)));
    let on_the_wire = sitters.iter().filter(|boid| boid.position.y > 5.0).count();
    assert!(on_the_wire > 20 && sitters.len() > on_the_wire + 10, "{on_the_wire} of {}", sitters.len());
}
