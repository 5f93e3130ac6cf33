//! Reference steps from the programs that the presets follow. `tests/cases/README.md` says where they come from.

use std::fs::{File, read_to_string};

use murmuration::{Scenario, State, scenario::Preset};
use serde_json::Value;

use crate::support::{Folder, changed, project_path, scenario};

const ONE_STEP: [&str; 5] = ["shy", "nearest", "wander", "predators-2d", "predators-3d"];

struct Case {
    scenario: Scenario,
    before: State,
    expected: State,
    got: State,
    folder: Folder,
}

fn run_case(name: &str, steps: u32) -> Case {
    let (folder, path) = (Folder::new(), |file: &str| project_path(&format!("tests/cases/{name}/{file}")));
    for file in ["scenario.toml", "before.csv"] {
        std::fs::copy(path(file), folder.path(file)).unwrap();
    }
    folder.murmur(&format!("run scenario.toml --init before.csv --steps {steps} --out got.csv --events events.jsonl"));
    let scenario = scenario(&folder.read("scenario.toml"));
    let [before, expected, got] = [path("before.csv"), path("after.csv"), folder.path("got.csv")]
        .map(|path| State::read_csv_with(&scenario, File::open(path).unwrap(), name, &Default::default()).unwrap().0);
    assert_eq!(got.boids.len(), expected.boids.len());
    Case { scenario, before, expected, got, folder }
}

/// Whether some other boid lies within 1e-5 of one of this one's radii.
fn is_borderline(case: &Case, index: usize) -> bool {
    let boid = &case.before.boids[index];
    let species = &case.scenario.species[boid.species];
    let radii =
        [species.vision.as_ref().and_then(|vision| vision.radius), species.separation.as_ref().map(|rule| rule.radius)];
    case.before.boids.iter().any(|other| {
        let distance =
            murmuration::internals::offset(&case.scenario, boid.position.as_dvec3(), other.position.as_dvec3())
                .length();
        radii.iter().flatten().any(|radius| (distance / radius - 1.0).abs() < 1e-5)
    })
}

#[test]
fn one_step_of_each_original() {
    for name in ONE_STEP {
        let case = run_case(name, 1);
        let speeds = case.expected.boids.iter().map(|boid| boid.velocity.length());
        let tolerance = 1e-4 * speeds.sum::<f32>() / case.expected.boids.len() as f32;
        let mut left_out = 0;
        for (index, (got, expected)) in case.got.boids.iter().zip(&case.expected.boids).enumerate() {
            if is_borderline(&case, index) {
                left_out += 1;
                continue;
            }
            assert_eq!(
                (got.id, got.species, got.neighbours),
                (expected.id, expected.species, expected.neighbours),
                "{name}"
            );
            assert!(got.velocity.distance(expected.velocity) < tolerance, "{name}: {got:?} is not {expected:?}");
            assert!(
                got.position.distance(expected.position) < 1e-6 * case.scenario.world.size[0] as f32,
                "{name}: {got:?} is not {expected:?}"
            );
        }
        assert!(left_out <= 4, "{name}: {left_out} boids were left out");
    }
}

#[test]
fn twenty_five_steps_with_worms() {
    let case = run_case("worms", 25);
    for (got, expected) in case.got.boids.iter().zip(&case.expected.boids) {
        assert_eq!((got.id, got.neighbours, got.fed), (expected.id, expected.neighbours, expected.fed));
        assert!(got.velocity.distance(expected.velocity) < 0.01, "{got:?} is not {expected:?}");
    }
    // The reference writes whole coordinates without a decimal point.
    let events =
        |text: String| text.replace(".0", "").lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>();
    assert_eq!(
        events(case.folder.read("events.jsonl")),
        events(read_to_string(project_path("tests/cases/worms/events.jsonl")).unwrap())
    );
}

#[test]
fn presets_carry_the_rule_values_of_the_cases() {
    for name in ONE_STEP.into_iter().chain(["worms"]) {
        let case = scenario(&read_to_string(project_path(&format!("tests/cases/{name}/scenario.toml"))).unwrap());
        let preset = Scenario::preset(name).unwrap();
        assert_eq!((preset.dt, &preset.world), (case.dt, &case.world), "{name}");
        assert!(preset.species.keys().eq(case.species.keys()), "{name}");
        for (mut shipped, expected) in preset.species.into_values().zip(case.species.into_values()) {
            // A case has a count of its own, no start or look, and nothing random.
            (shipped.count, shipped.start, shipped.look, shipped.wander) =
                (expected.count, None, Default::default(), None);
            assert_eq!(shipped, expected, "{name}");
        }
        let [shipped, expected] = [preset.pointer, case.pointer]
            .map(|pointer| pointer.map(|pointer| (pointer.radius, pointer.weight, pointer.falloff)));
        assert_eq!(shipped, expected, "{name}");
    }
}

#[test]
fn every_featured_control_works_over_its_whole_range() {
    for Preset { name, .. } in Preset::ALL {
        let preset = Scenario::preset(name).unwrap();
        assert!(!preset.controls.is_empty() && !preset.description.is_empty(), "{name}");
        for control in &preset.controls {
            let ends = control
                .range
                .into_iter()
                .flatten()
                .map(|end| control.keys.iter().map(|key| format!("{key}={end}")).collect());
            let choices = control
                .choices
                .iter()
                .map(|choice| choice.set.iter().map(|(key, value)| format!("{key}={value}")).collect());
            let words = ["Aa", "Bb"].into_iter().filter(|_| control.range.is_none() && !control.keys.is_empty());
            let words = words.map(|word| control.keys.iter().map(|key| format!("{key}={word}")).collect());
            let settings: Vec<Vec<String>> = ends.chain(choices).chain(words).collect();
            let results: Vec<Scenario> = settings
                .iter()
                .map(|set| changed(&preset, &set.iter().map(String::as_str).collect::<Vec<_>>()))
                .collect();
            assert_ne!(results[0], results[1], "{name}: {}", control.label);
        }
    }
}
