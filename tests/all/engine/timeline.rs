//! Settings that change with the step.

use murmuration::{
    Scenario, Simulation, State,
    glam::{Vec2, Vec3},
    internals::keyed,
    render::{Canvas, Frame},
};

use crate::{
    dice::{Dice, random_case, rolls},
    engine::properties::assert_step_is_exact,
    support::*,
};

const FLOCK: &str = "world.size = [200, 100]
species.boid = { count = 300, speed = { min = 0.5, max = 2 }, vision.radius = 10, alignment.weight = 0.1 }
";

fn track(key: &str, steps: &str, values: &str, ease: &str) -> String {
    format!("[[timeline]]\nkey = '{key}'\nsteps = {steps}\nvalues = {values}\nease = '{ease}'\n")
}

fn with_track(key: &str, steps: &str, values: &str, ease: &str) -> Scenario {
    scenario(&(FLOCK.to_owned() + &track(key, steps, values, ease)))
}

#[test]
fn each_ease_gives_its_values_and_the_ends_hold() {
    let drags = |ease, steps: &[f64]| {
        let scenario = with_track("species.boid.drag", "[10, 20, 40, 50]", "[1, 3, 11, 0]", ease);
        steps.iter().map(|&step| scenario.at(step).species[0].drag).collect::<Vec<_>>()
    };
    let steps = [0.0, 10.0, 15.0, 19.5, 20.0, 45.0, 50.0, 1e9];
    assert_eq!(drags("linear", &steps), [1.0, 1.0, 2.0, 2.9, 3.0, 5.5, 0.0, 0.0]);
    assert_eq!(drags("hold", &steps), [1.0, 1.0, 1.0, 1.0, 3.0, 11.0, 0.0, 0.0]);

    let smooth = drags("smooth", &(0..6000).map(|hundredth| f64::from(hundredth) / 100.0).collect::<Vec<_>>());
    assert_eq!([1000, 2000, 4000, 5000].map(|key| smooth[key]), [1.0, 3.0, 11.0, 0.0]);
    assert!(smooth[..=4000].is_sorted() && smooth[4000..].iter().rev().is_sorted());
    // A corner would change the slope by a thousand times this.
    assert!(smooth.array_windows().all(|[before, now, after]| (before - 2.0 * now + after).abs() < 1e-4));
    assert!(smooth[2001] - smooth[2000] > 0.002, "it stops at a key that it should pass through");
}

#[test]
fn lists_their_parts_and_colours_are_keyed_even_where_the_file_leaves_them_out() {
    let halfway = |key, values| with_track(key, "[0, 10]", values, "linear").at(5.0).into_owned();
    assert_eq!(halfway("world.wind", "[[0, 2], [4, 0]]").world.wind.unwrap().0, [2.0, 1.0]);
    assert_eq!(halfway("look.background", "['#000010', '#ff0030']").look.background.0, [128, 0, 32]);
    assert_eq!(halfway("species.boid.cohesion.weight", "[0, 1]").species[0].cohesion.clone().unwrap().weight, 0.5);
    let text = format!("{FLOCK}camera.centre = [7, 8]\n{}", track("camera.centre.1", "[0, 10]", "[0, 100]", "linear"));
    assert_eq!(scenario(&text).camera_at(2.5).centre.unwrap().0, [7.0, 25.0]);
}

#[test]
fn a_wrong_track_is_named_with_its_line() {
    for (key, steps, values, parts) in [
        ("species.boid.cohesoin.weight", "[0]", "[1]", ["line 4", "did you mean `cohesion`"]),
        ("species.bird.drag", "[0]", "[1]", ["line 4", "unknown species `bird`"]),
        ("species.boid.count", "[0]", "[1]", ["timeline.0.key", "needs new buffers"]),
        ("world.size", "[0]", "[[1, 1]]", ["timeline.0.key", "needs new buffers"]),
        ("look.outline", "[0]", "[true]", ["timeline.0.key", "can't be keyed"]),
        ("obstacles.2.radius", "[0]", "[1]", ["timeline.0.key", "obstacles"]),
        ("species.boid.drag", "[5, 5]", "[1, 2]", ["line 5", "rising"]),
        ("species.boid.drag", "[]", "[]", ["timeline.0.steps", "one or more"]),
        ("species.boid.drag", "[0, 5]", "[1]", ["line 6", "each of the 2 steps"]),
        ("species.boid.noise", "[0, 5]", "[1, 400]", ["timeline.0.values", "0 to 360"]),
        ("world.wind", "[0, 5]", "[[1, 1], [1, 1, 1]]", ["timeline.0.values", "2 numbers"]),
        ("species.boid.speed.min", "[0, 5]", "[1, 3]", ["at step 5", "above max"]),
    ] {
        let error = Scenario::from_toml(&(FLOCK.to_owned() + &track(key, steps, values, "linear")), "mine.toml");
        assert_mentions(&error.expect_err(key).to_string(), &parts);
    }
    let twice = FLOCK.to_owned()
        + &track("world.wind", "[0]", "[[0, 0]]", "hold")
        + &track("world.wind.0", "[0]", "[1]", "hold");
    assert_mentions(&Scenario::from_toml(&twice, "").unwrap_err().to_string(), &["an earlier track"]);
}

/// Some of its weights, radii and places are keyed, and it is part of the way through them.
fn keyed_case(dice: &mut Dice) -> (Scenario, State) {
    fn tracks(value: &toml::Value, key: &str, dice: &mut Dice, all: &mut Vec<String>) {
        let parts: Vec<(String, &toml::Value)> = match value {
            toml::Value::Table(table) => table.iter().map(|(name, value)| (name.clone(), value)).collect(),
            toml::Value::Array(items) => {
                items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect()
            }
            toml::Value::Float(own) => {
                let is_free = [".weight", ".radius", ".centre.", ".position.", ".drag", ".wind."]
                    .iter()
                    .any(|part| key.contains(part));
                if is_free && dice.chance(0.5) {
                    let values = [(); 4].map(|()| own * dice.between(0.5, 1.0));
                    let ease = dice.pick(&["linear", "smooth", "hold"]);
                    all.push(format!(
                        "{{ key = '{}', steps = [2, 9, 12, 30], values = {values:?}, ease = '{ease}' }}",
                        &key[1..]
                    ));
                }
                return;
            }
            _ => return,
        };
        parts.into_iter().for_each(|(name, value)| tracks(value, &format!("{key}.{name}"), dice, all));
    }
    let ((mut scenario, mut state), mut all) = (random_case(dice), Vec::new());
    (scenario.worms, state.step) = (None, dice.between(0.0, 35.0) as u64);
    tracks(&toml::Value::try_from(&scenario).unwrap(), "", dice, &mut all);
    (changed(&scenario, &[&format!("timeline=[{}]", all.join(","))]), state)
}

#[test]
fn steps_of_keyed_scenarios_match_the_reference() {
    for (scenario, state) in rolls(17, 12, keyed_case) {
        assert_step_is_exact(&scenario, &state);
    }
}

fn directed() -> String {
    let places = "obstacles = [{ shape = 'ball', centre = [0, 0], radius = 12 }]
goals = [{ kind = 'path', weight = 0.1, radius = 9, points = [[10, 20], [100, 80], [190, 20]] }]\n";
    let tracks = [
        track("species.boid.alignment.weight", "[3, 30]", "[0, 0.5]", "smooth"),
        track("species.boid.noise", "[10, 20]", "[5, 40]", "linear"),
        track("goals.0.points.1", "[0, 40]", "[[100, 80], [60, 10]]", "linear"),
        track("obstacles.0.centre", "[0, 15, 33]", "[[20, 50], [180, 50], [100, 20]]", "hold"),
    ];
    format!("{FLOCK}{places}{}", tracks.concat())
}

#[test]
fn steps_in_one_submit_each_get_their_own_values() {
    let scenario = scenario(&directed());
    let mut by_hand = Simulation::from_state(&gpu(), &keyed(&scenario, 0), &State::start(&scenario)).unwrap();
    for step in 0..45 {
        by_hand.set_scenario(&keyed(&scenario, step)).unwrap();
        by_hand.step().unwrap();
    }
    let (keyed, by_hand) = (state_of(&run(&scenario, 45)).boids, state_of(&by_hand).boids);
    let alike = keyed.iter().zip(&by_hand).filter(|(one, other)| one.position.distance(other.position) < 0.01).count();
    assert!(alike > 290, "{alike}");
}

#[test]
fn a_keyed_run_resumes_and_sweeps_to_the_byte_and_flags_that_it_overrules_are_refused() {
    let folder = Folder::new();
    folder.write("mine.toml", directed().replace("'hold'", "'smooth'"));
    folder.murmur("run mine.toml --steps 17 --checkpoint part");
    assert_eq!(folder.murmur("run part --steps 23 --out -"), folder.murmur("run mine.toml --steps 40 --out -"));

    let sweep = "sweep mine.toml --vary species.boid.drag=0,0.1,0.2 --steps 40 --out -";
    assert_eq!(folder.murmur(sweep).lines().nth(2), folder.murmur(&format!("{sweep} --shard 2/3")).lines().nth(1));

    for call in [
        "run mine.toml --set species.boid.noise=3",
        "run part --set species.boid.noise=3",
        "sweep mine.toml --vary species.boid.noise=3,4",
    ] {
        assert_mentions(
            &folder.messages(2, &format!("{call} --steps 1")),
            &["the track timeline.", "`species.boid.noise`"],
        );
    }
}

#[test]
fn a_count_stretches_keyed_places_and_goals_and_leaves_weights() {
    let larger = scenario(&directed()).scaled_to(1200);
    let last = larger.at(99.0);
    assert_eq!(last.obstacles[0].centre.clone().unwrap().0, [200.0, 40.0]);
    assert_eq!((&last.goals[0].points[1].0, &last.goals[0].points[2].0), (&vec![120.0, 20.0], &vec![380.0, 40.0]));
    assert_eq!((last.goals[0].radius, last.goals[0].weight, last.species[0].noise), (Some(18.0), 0.1, 40.0));
}

#[test]
fn time_and_worms_add_up_what_is_keyed() {
    for ease in ["linear", "smooth", "hold"] {
        let scenario = with_track("dt", "[7, 8, 40, 90]", "[1, 0.25, 0.5, 2]", ease);
        for end in [0, 1, 7, 8, 9, 33, 90, 200] {
            let sum: f64 = (0..end).map(|step| scenario.at(step as f64).dt).sum();
            assert!((scenario.time_at(end) - sum).abs() < 1e-9, "{ease} until {end}");
        }
    }
    let mut slowing = with_track("dt", "[0, 10]", "[1, 0.1]", "linear");
    slowing.species[0].vision = None;
    let moved = state_of(&run_from(&slowing, &flat_state(&[[10.0, 10.0, 1.0, 0.0]]), 20)).boids[0].position.x - 10.0;
    assert!((f64::from(moved) - slowing.time_at(20)).abs() < 1e-4, "{moved}");
    // 0.2 × (0 + 1 + … + 49) / 50 is 4.9.
    assert_eq!(
        state_of(&run(&with_track("worms.rate", "[0, 50, 51]", "[0, 0.2, 0]", "linear"), 50)).unplanned_worms,
        5
    );
}

fn swept(obstacle: &str, track: &str, steps: u64) -> Vec<(Vec3, Vec3)> {
    let text = format!(
        "world = {{ size = [100, 100], edges = 'open' }}\nspecies.dust.count = 0\nobstacles = [{obstacle}]\n{track}"
    );
    let places = (0..2500).map(|index| [(index % 50) as f32 * 2.0 + 0.7, (index / 50) as f32 * 2.0 + 0.6, 0.0, 0.0]);
    let before = flat_state(&places.collect::<Vec<_>>());
    let after = state_of(&run_from(&scenario(&text), &before, steps));
    before.boids.iter().zip(&after.boids).map(|(before, after)| (before.position, after.position)).collect()
}

#[test]
fn a_moving_obstacle_sweeps_however_thin_and_fast_and_leaves_the_rest_alone() {
    let plate = "{ shape = 'box', centre = [0, 0], size = [0.01, 40] }";
    let across = |ease| track("obstacles.0.centre", "[0, 4]", "[[-5, 50], [75, 50]]", ease);
    for (before, after) in swept(plate, &across("linear"), 8) {
        let was_in_its_way = (before.y - 50.0).abs() < 20.0 && before.x < 75.0;
        assert!(
            after.distance(if was_in_its_way { before.with_x(75.0) } else { before }) < 0.05,
            "{before} went to {after}"
        );
    }
    assert!(swept(plate, &across("hold"), 8).iter().all(|(before, after)| before == after));

    for (before, after) in swept("{ shape = 'ball', centre = [0, 0], radius = 10 }", &across("linear"), 8) {
        let gap = |place: Vec3| place.truncate().distance(Vec2::new(place.x.clamp(-5.0, 75.0), 50.0));
        assert!(gap(after) > 9.5 && (before == after || gap(before) < 11.0), "{before} went to {after}");
    }
    let paddle = "{ shape = 'capsule', from = [50, 50], to = [90, 50], radius = 0.1 }";
    let moves = swept(paddle, &track("obstacles.0.to", "[0, 5]", "[[90, 50], [50, 90]]", "linear"), 8);
    assert!(moves.iter().all(|(_, after)| after.x < 50.0 || after.y < 50.0 || after.x + after.y > 138.0));
}

#[test]
fn a_picture_has_the_obstacles_and_colours_of_its_own_moment() {
    let text =
        "world.size = [100, 100]\nspecies.boid.count = 0\nlook = { outline = false, obstacle_colour = '#00c000' }
obstacles = [{ shape = 'ball', centre = [0, 0], radius = 5 }]\n";
    let tracks = [
        track("obstacles.0.centre", "[0, 4]", "[[10, 50], [90, 50]]", "linear"),
        track("look.background", "[0, 4]", "['#000000', '#c80000']", "linear"),
    ];
    let simulation = run(&scenario(&(text.to_owned() + &tracks.concat())), 2);
    let mut frame = Frame::new(simulation.scenario(), 100, 100);
    frame.blend = 0.5;
    let picture = Canvas::new(&gpu()).draw(&simulation, &frame).unwrap().wait().unwrap();
    let green: Vec<_> = (0..100).filter(|x| picture.pixels[5000 + x][1] > 100).collect();
    assert_eq!((green[0], green[green.len() - 1], picture.pixels[0]), (35, 44, [75, 0, 0, 255]));
}

/// Where the one bright boid is in each frame of a film.
fn filmed(text: &str, arguments: &str, frames: usize) -> Vec<Vec2> {
    let folder = Folder::new();
    folder.write("mine.toml", text);
    folder.murmur(&format!("render mine.toml {arguments} --size 100x100 --transparent --out %d.png"));
    let middle = |frame| {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path(&format!("{frame}.png"))).unwrap()))
                .read_info()
                .unwrap();
        let mut pixels = vec![0; 40_000];
        reader.next_frame(&mut pixels).unwrap();
        let inked = pixels
            .chunks(4)
            .zip(0..)
            .map(|(pixel, index)| Vec3::new((index % 100) as f32, (index / 100) as f32, 1.0) * f32::from(pixel[3]));
        let sum: Vec3 = inked.sum();
        sum.truncate() / sum.z + 0.5
    };
    (0..frames).map(middle).collect()
}

#[test]
fn a_films_camera_is_keyed_between_steps_and_rides_with_a_boid() {
    let lone = |size: &str, position: &str, velocity: &str, zero: &str| {
        format!(
            "world.size = {size}\nlook.outline = false\n[species.boid]\ncount = 1\nlook.length = 2
start.line = {{ position = {position}, velocity = {velocity}, position_step = {zero}, velocity_step = {zero} }}\n"
        )
    };
    let panning = lone("[100, 100]", "[50, 50]", "[0, 0]", "[0, 0]")
        + &track("camera.centre", "[0, 2]", "[[50, 50], [90, 50]]", "linear");
    for (found, x) in filmed(&panning, "--steps 2 --fps 120", 4).into_iter().zip([40.0, 30.0, 20.0, 10.0]) {
        assert!(found.distance(Vec2::new(x, 50.0)) < 0.5, "{found}");
    }
    let flying = lone("[100, 100, 100]", "[10, 20, 30]", "[3, 1, 0]", "[0, 0, 0]");
    for found in filmed(&format!("{flying}[camera]\nride = 0\nzoom = 9"), "--steps 20 --fps 24", 8) {
        assert!(found.distance(Vec2::splat(50.0)) < 2.5, "{found}");
    }
}

#[test]
fn couzins_group_remembers_which_way_it_came() {
    // The zone of orientation goes from 1 to 4 in halves, and back, while that of attraction ends at 14.
    const STAY: u64 = 2000;
    let widths = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 2.5, 2.0, 1.5];
    let steps = format!("{:?}", (0..10).map(|stage| stage * STAY).collect::<Vec<_>>());
    let tracks = [("orientation", widths), ("attraction", widths.map(|width| 13.0 - width))].map(|(name, values)| {
        format!("{{ key = 'parameters.{name}', steps = {steps}, values = {values:?}, ease = 'hold' }}")
    });
    let couzin = changed(&Scenario::preset("couzin").unwrap(), &[&format!("timeline=[{}]", tracks.join(","))]);
    let mut simulation = Simulation::new(&gpu(), &couzin).unwrap();
    let [up, down] = [3, 9].map(|stage| {
        simulation.run(stage * STAY + STAY / 2 - simulation.step_count()).unwrap();
        let sample = |_| {
            simulation.run(STAY / 40).unwrap();
            let group = simulation.read_metrics().wait().unwrap()[0];
            Vec2::new(group.polarisation, group.milling) / 20.0
        };
        (0..20).map(sample).sum::<Vec2>()
    });
    assert!(up.x < 0.3 && up.y > 0.8 && down.x > 0.8 && down.y < 0.3, "polarisation and milling: {up}, then {down}");
}
