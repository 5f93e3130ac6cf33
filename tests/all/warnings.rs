//! Warnings: each doubtful run has its own, and a clean one has none.

use murmuration::{Scenario, Simulation, State, Warning, WarningKind, scenario::Preset};

use crate::support::*;

fn warnings(simulation: &Simulation) -> Vec<Warning> {
    simulation.read_warnings().wait().unwrap()
}

#[track_caller]
fn only(simulation: &Simulation, kind: WarningKind) -> String {
    let warnings = warnings(simulation);
    assert!(warnings.len() == 1 && warnings[0].kind == kind, "{warnings:?}");
    warnings[0].to_string()
}

fn plain() -> Scenario {
    scenario("world.size = [100, 100]\nspecies.boid = { count = 200, vision.radius = 10 }")
}

#[test]
fn no_preset_has_any_at_any_size() {
    for Preset { name, .. } in Preset::ALL {
        let preset = Scenario::preset(name).unwrap();
        for (count, steps) in [(20, 60), (preset.flock_size().min(1000), 20), (30_000, 0)] {
            assert_eq!(warnings(&run(&preset.scaled_to(count), steps)), [], "{name} at {count}");
        }
    }
}

#[test]
fn a_clean_call_prints_none_and_its_provenance_says_so() {
    let folder = Folder::new();
    for (call, output) in [
        ("run vicsek --count 100 --steps 4 --every 2 --metrics m.csv --trajectory t.csv --checkpoint c --out", "a.csv"),
        ("run vicsek --init a.csv --steps 2 --out", "a.csv"),
        ("run vicsek --init t.csv --frame last --steps 2 --out", "b.csv"),
        ("run vicsek --count 100 --resume c --steps 2 --checkpoint c --metrics", "m.csv"),
        ("sweep vicsek --count 20 --vary species.boid.noise=1,2 --steps 2 --out", "s.csv"),
        ("render c --steps 2 --size 64x64 --out", "f%d.png"),
    ] {
        let messages = folder.messages(0, &format!("{call} {output}"));
        assert!(!messages.contains("warning"), "{call}: {messages}");
        assert_eq!(provenance(&folder, output)["warnings"], serde_json::json!([]), "{call}");
    }
}

#[test]
fn a_state_from_a_larger_world_is_not_folded_in_silence() {
    let folder = Folder::new();
    folder.murmur("run vicsek --count 4000 --steps 0 --out a.csv");
    let (vicsek, text) = (Scenario::preset("vicsek").unwrap(), folder.read("a.csv"));
    let (state, _) = State::read_csv_with(&vicsek, text.as_bytes(), "", &Default::default()).unwrap();
    let outside = state.boids.iter().filter(|boid| boid.position.max_element() > 10.0).count();
    let said = format!("{outside} of 4000 boids start outside");
    for call in ["run --out b.csv", "sweep --out b.csv", "render --size 8x8 --out b.png"] {
        let messages = folder.messages(0, &format!("{call} vicsek --init a.csv --steps 1"));
        assert_mentions(&messages, &["warning: world.size", &said, "[31.6, 31.6]"]);
        assert_mentions(&provenance(&folder, call.rsplit(' ').next().unwrap())["warnings"].to_string(), &[&said]);
    }
    assert_mentions(&folder.murmur("bench vicsek --init a.csv --steps 1 --json"), &[&said]);
    assert!(!folder.messages(0, "run vicsek --init a.csv --set world.size=[32,32] --steps 1").contains("warning"));
}

#[test]
fn boids_that_are_moved_at_the_start_are_counted() {
    let centred = flat_state(&[[-5.0, 3.0, 1.0, 0.0], [5.0, -3.0, 1.0, 0.0], [5.0, 3.0, 1.0, 0.0]]);
    for (edges, fate) in [("wrap", "wrapped"), ("bounce", "mirrored")] {
        let simulation = run_from(&changed(&plain(), &[&format!("world.edges={edges}")]), &centred, 0);
        assert_mentions(&only(&simulation, WarningKind::Changed), &["2 of 3", fate, "Shift", "world.edges"]);
    }
    let open = changed(&plain(), &["world.edges=open"]);
    assert_eq!(warnings(&run_from(&open, &centred, 0)), []);
    let rock = changed(&open, &["obstacles=[{ shape = 'ball', centre = [5, 3], radius = 1 }]"]);
    assert_mentions(&only(&run_from(&rock, &centred, 0), WarningKind::Changed), &["obstacles: 1 of 3"]);
}

#[test]
fn the_size_of_the_rounding_error_is_given() {
    let coarse = scenario(
        "dt = 0.01\nworld.size = [1e4, 1e4]\nspecies.boid = { count = 500, speed = { min = 0.1, max = 0.1 } }",
    );
    let (start, simulation) = (State::start(&coarse), run(&coarse, 100));
    let errors = start.boids.iter().zip(state_of(&simulation).boids);
    let mut errors: Vec<f32> = errors
        .map(|(start, end)| (end.position - start.position).distance(0.1 * start.velocity.normalize()) / 0.1)
        .collect();
    errors.sort_by(f32::total_cmp);
    let warning = only(&simulation, WarningKind::Rounding);
    let said: f32 = warning.split_once("about ").unwrap().1.split_once('%').unwrap().0.parse().unwrap();
    assert!((0.5..2.0).contains(&(said / 100.0 / errors[250])), "{warning}, but the median is {}", errors[250]);
    assert_eq!(
        only(&run(&coarse, 0), WarningKind::Rounding).split_once('%').unwrap().0,
        warning.split_once('%').unwrap().0
    );
    assert_eq!(warnings(&run(&changed(&coarse, &["dt=1"]), 100)), []);

    let free = changed(&coarse, &["species.boid.speed={}"]);
    let one_fast = flat_state(&[[9e3, 9e3, 0.04, 0.0], [9e3, 8e3, 0.04, 0.0], [100.0, 100.0, 20.0, 0.0]]);
    only(&run_from(&free, &one_fast, 5), WarningKind::Rounding);
}

#[test]
fn speeds_that_run_away_are_traced_to_their_key() {
    for (changes, key) in [
        (&["species.boid.alignment.weight=3"][..], "species.boid.alignment.weight = 3"),
        (&["species.boid.alignment={ weight = 0.5, mode = 'mean' }"], "species.boid.alignment.weight"),
        (&["species.boid.alignment.weight=0.1", "species.boid.drag=-0.5"], "species.boid.drag"),
        (&["species.boid.alignment.weight=0.1", "world.edges=open", "world.centre_pull=9"], "world.centre_pull"),
    ] {
        let unstable = changed(&plain(), changes);
        assert_mentions(&only(&run(&unstable, 80), WarningKind::Runaway), &["run away", key, "speed.max"]);
        assert_eq!(warnings(&run(&changed(&unstable, &["species.boid.speed.max=3"]), 80)), []);
    }
    let before_any_step = run(&changed(&plain(), &["species.boid.alignment.weight=3"]), 0);
    assert_mentions(&only(&before_any_step, WarningKind::Runaway), &["alignment.weight"]);
}

#[test]
fn a_flock_that_is_nearly_at_rest_runs() {
    let resting = flat_state(&[[50.0, 50.0, 1e-7, 0.0], [52.0, 50.0, 0.0, 0.0]]);
    for limit in ["species.boid.speed.max=4", "species.boid.speed.min=0"] {
        let parting = changed(&plain(), &[limit, "species.boid.separation={ radius = 5, weight = 0.1 }"]);
        assert_eq!(warnings(&run_from(&parting, &resting, 0)), []);
        let simulation = run_from(&parting, &resting, 5);
        assert!(state_of(&simulation).boids[0].position.x < 49.0 && warnings(&simulation).is_empty());
    }
}

#[test]
fn a_flock_that_comes_to_rest_on_purpose_has_none() {
    let slowed = changed(&plain(), &["species.boid.drag=0.2"]);
    for steps in [40, 60, 80, 200] {
        assert_eq!(warnings(&run(&slowed, steps)), [], "after {steps}");
    }
}

#[test]
fn a_rule_of_ones_own_that_runs_away_is_named() {
    let code = "fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector { return 0.3 * me.velocity; }";
    let pushed =
        changed(&plain(), &[&format!("species.boid.custom.wgsl='{code}'"), "species.boid.alignment.weight=0.1"]);
    assert_mentions(&only(&run(&pushed, 60), WarningKind::Runaway), &["species.boid.custom"]);
}

#[test]
fn settings_and_flags_that_come_to_nothing_are_named() {
    let folder = Folder::new();
    folder.write("blind.toml", "world.size = [9, 9]\nspecies.boid = { count = 5, cohesion.weight = 1 }");
    folder.write("s.csv", "x,y,vx,vy\n1,1,1,1\n");
    for (call, said) in [
        ("run blind.toml", "no cohesion; set species.boid.vision.radius"),
        ("run nearest --set world.walls.margin=400", "margins of 400 overlap"),
        ("run vicsek --init s.csv --set species.boid.count=10", "10 became 1, since --init"),
        ("run vicsek --seed 1 --set seed=2", "2 became 1, since --seed"),
        ("sweep vicsek --set dt=2 --vary dt=2,3", "since --vary"),
        ("sweep vicsek --shard 2/2", "--shard: it has none of the 1 runs"),
        ("run vicsek --every 5", "--every: it has no effect"),
        ("run nearest --unwrap --trajectory t.csv", "--unwrap: it has no effect"),
        ("run vicsek --events e.csv", "e.csv: it holds lines of JSON"),
        ("render vicsek --size 8x8 --fps 3 --out a.png", "--fps: it has no effect"),
    ] {
        assert_mentions(&folder.messages(0, &format!("{call} --steps 1")), &["warning: ", said]);
    }
}
