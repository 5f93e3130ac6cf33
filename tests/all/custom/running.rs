//! What a rule of one's own does over a run: chance, faults, live changes, resuming and sweeps.

use murmuration::{Sampling, Scenario, Simulation, State, Summary, WarningKind, glam::Vec3, state::Checkpoint};

use super::rule;
use crate::support::*;

fn contagion() -> Scenario {
    let code = "SEE { return Sums(other.attributes.mood, unit(other.offset)); }
        STEER {
            (*next).age += dt;
            if random(me, 0u) < parameters.gain * sums.exposure / 9.0 { (*next).mood = gaussian(me, 0u); }
            return 0.1 * me.attributes.mood * unit(sums.pull) + 0.01 * sin(time) * random_direction(me, 1u);
        }";
    let varied = ["species.boid.variation={ speed = 0.3, custom = 0.5 }", "world.edges=['wrap', 'bounce']"];
    changed(&rule("exposure = 'number', pull = 'vector'", code), &varied)
}

#[test]
fn a_resumed_run_equals_a_whole_one_to_the_byte() {
    for vision in ["{ radius = 8 }", "{ nearest = 5 }", "{ voronoi = true }", "{ radius = 40 }"] {
        let scenario = changed(&contagion(), &[&format!("species.boid.vision={vision}"), "neighbour_budget=100"]);
        let saved = |simulation: &Simulation| {
            let mut bytes = Vec::new();
            Checkpoint::new(simulation.scenario().clone(), state_of(simulation)).write(&mut bytes).unwrap();
            bytes
        };
        let half = Checkpoint::read(&saved(&run(&scenario, 13))[..], "half").unwrap();
        assert!(half.state.attributes["age"].iter().all(|&age| age == 16.0));
        assert!(saved(&run_from(&half.scenario, &half.state, 17)) == saved(&run(&scenario, 30)), "{vision}");
    }
}

#[test]
fn random_numbers_have_their_distributions_and_are_independent() {
    let code = "STEER { *next = Attributes(random(me, 7u), gaussian(me, 7u)); return random_direction(me, 7u); }";
    let lone = changed(
        &rule("", code),
        &["species.boid.count=20000", "species.boid.vision.radius=0", "species.boid.drag=1", "world.size=[99, 99, 99]"],
    );
    let [first, second] = [1, 2].map(|steps| state_of(&run(&lone, steps)));
    let (uniform, normal) = (&first.attributes["age"], &first.attributes["mood"]);
    let mean = |of: &dyn Fn(usize) -> f32| (0..20_000).map(of).sum::<f32>() / 20_000.0;
    assert!(uniform.iter().all(|value| (0.0..1.0).contains(value)));
    assert!(first.boids.iter().all(|boid| (boid.velocity.length() - 1.0).abs() < 1e-5));
    // Each is within four standard errors.
    for (found, wanted, error) in [
        (mean(&|row| uniform[row]), 0.5, 0.008),
        (mean(&|row| normal[row]), 0.0, 0.03),
        (mean(&|row| normal[row].powi(2)), 1.0, 0.04),
        (mean(&|row| f32::from(normal[row].abs() > 2.0)), 0.0455, 0.006),
        (mean(&|row| (uniform[row] - 0.5) * normal[row].powi(2)), 0.0, 0.015),
        (mean(&|row| normal[row] * second.attributes["mood"][row]), 0.0, 0.03),
        (mean(&|row| first.boids[row].velocity.z.powi(2)), 1.0 / 3.0, 0.009),
        (mean(&|row| first.boids[row].velocity.x * (uniform[row] - 0.5)), 0.0, 0.005),
    ] {
        assert!((found - wanted).abs() < error, "{found} for {wanted}");
    }
}

#[test]
fn what_is_not_finite_is_left_out_and_reported() {
    let three = flat_state(&[[50.0, 50.0, 1.0, 0.0], [50.0, 50.0, 1.0, 0.0], [52.0, 50.0, 1.0, 0.0]]);
    let zero = "let zero = parameters.gain - 0.5;";
    for (see, steer, velocity, age, words) in [
        ("1.0 / other.distance", "return Vector(0.0, sums.s);", Vec3::new(1.0, 0.5, 0.0), 3.0, "`see` returned"),
        ("1.0", "return Vector(1.0, zero / zero);", Vec3::X, 3.0, "`steer` returned"),
        ("3e38", "return Vector(sums.s);", Vec3::X, 3.0, "`steer` returned"),
        (
            "1.0",
            "(*next).age = 5.0; (*next).mood = -1.0 / zero; return Vector();",
            Vec3::X,
            5.0,
            "`mood`, which stayed",
        ),
    ] {
        let unsound = rule("s = 'number'", &format!("SEE {{ return Sums({see}); }} STEER {{ {zero} {steer} }}"));
        let mut simulation = run_from(&unsound, &three, 0);
        let moods = state_of(&simulation).attributes["mood"].clone();
        simulation.run(1).unwrap();
        let after = state_of(&simulation);
        assert_eq!(
            (after.boids[0].velocity, after.attributes["age"][0], &after.attributes["mood"]),
            (velocity, age, &moods),
            "{words}"
        );
        let warnings = simulation.read_warnings().wait().unwrap();
        assert!(matches!(&warnings[..], [only] if only.kind == WarningKind::NotFinite), "{warnings:?}");
        assert_mentions(&warnings[0].to_string(), &["species.boid.custom: ", words]);

        simulation.set_scenario(&contagion()).unwrap();
        assert_eq!(simulation.read_warnings().wait().unwrap(), []);
    }
}

#[test]
fn only_neighbours_count_and_the_largest_force_stays_finite() {
    // The boid itself, and candidates beyond its sight, would give NaN.
    let code = "SEE { return Sums(sqrt(8.001 - other.distance) / f32(other.id ^ me.id)); }
        STEER { return Vector(3e38, -3e38) * step(parameters.gain, sums.s); }";
    let wild = changed(&rule("s = 'number'", code), &["dt=100", "species.boid.wander.weight=0.5"]);
    let simulation = run(&wild, 5);
    assert!(state_of(&simulation).boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()));
    assert_eq!(simulation.read_warnings().wait().unwrap(), []);
}

#[test]
fn a_live_change_swaps_the_rule_and_keeps_the_flock() {
    let mut simulation = run(&contagion(), 5);
    simulation.inspect(Some(7));
    let before = state_of(&simulation);
    let sinking = rule("", "STEER { (*next).age = -me.attributes.age; return Vector(0.0, parameters.gain); }");
    for (gain, age) in [(0.5, -8.0), (0.25, 8.0)] {
        simulation.set_scenario(&changed(&sinking, &[&format!("parameters.gain={gain}")])).unwrap();
        assert_eq!(state_of(&simulation).attributes["mood"], before.attributes["mood"]);
        simulation.run(1).unwrap();
        let seen = simulation.read_status().wait().unwrap().inspection.unwrap();
        let (_, force) = seen.forces.iter().find(|&(label, _)| label == "own rule").unwrap();
        assert_eq!((force, seen.attributes["age"]), (Vec3::new(0.0, gain, 0.0), age));
    }
}

#[test]
fn runs_that_share_their_steps_keep_their_own_parameters_and_attributes() {
    let runs: Vec<_> = [("0", 400), ("0.5", 150), ("2", 300)]
        .map(|(gain, count)| {
            changed(&contagion(), &[&format!("parameters.gain={gain}"), &format!("species.boid.count={count}")])
        })
        .map(|scenario| (scenario.clone(), State::start(&scenario)))
        .into();
    let summaries =
        |runs: &[_]| Summary::of_runs(&gpu(), runs, "boid", Sampling::new(6, 5, 1.try_into().unwrap())).unwrap();
    let together = summaries(&runs);
    assert_eq!(together, runs.chunks(1).flat_map(summaries).collect::<Vec<_>>());
    for ((scenario, _), summary) in runs.iter().zip(&together) {
        let alone = run(scenario, 6).read_metrics().wait().unwrap()[0].attributes[1].mean;
        assert!(
            summary.attribute_means["age"] == 9.0 && (summary.attribute_means["mood"] - f64::from(alone)).abs() < 0.01
        );
    }
}

#[test]
fn a_rule_with_the_most_parameters_attributes_and_sums_runs_in_a_sweep() {
    let list =
        |count, item: &dyn Fn(usize) -> String, joint: &str| (0..count).map(item).collect::<Vec<_>>().join(joint);
    let code = format!(
        "{} {{ return Sums({}); }} {} {{ var total = 0.0; {} (*next).a_15 = total; return Vector(sums.s15); }}",
        super::SEE,
        list(16, &|index| format!("other.attributes.a_{index}"), ", "),
        super::STEER,
        list(256, &|index| format!("total += parameters.p{index};"), " "),
    );
    let laden = changed(
        &contagion(),
        &[
            &format!("parameters={{ {} }}", list(256, &|index| format!("p{index} = {index}"), ", ")),
            &format!("species.boid.attributes={{ {} }}", list(16, &|index| format!("a_{index} = 0"), ", ")),
            &format!(
                "species.boid.custom={{ sums = {{ {} }}, wgsl = {code:?} }}",
                list(16, &|index| format!("s{index} = 'number'"), ", ")
            ),
        ],
    );
    let runs = vec![(laden.clone(), State::start(&laden)); 2];
    let summaries = Summary::of_runs(&gpu(), &runs, "boid", Sampling::new(1, 0, 1.try_into().unwrap())).unwrap();
    assert!(summaries.iter().all(|summary| summary.attribute_means["a_15"] == 32_640.0));
}
