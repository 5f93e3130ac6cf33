//! Fields. `src/check/pasture.rs` holds single steps against float64.

use murmuration::{Error, Scenario, Simulation, State};

use crate::support::*;

fn with_field(count: u32, field: &str, statements: &str) -> Scenario {
    scenario(&format!(
        "world.size = [64, 48]\nfields.food = {{ {field} }}\n[species.boid]\ncount = {count}\nattributes.got = 0\n{}",
        doing(statements)
    ))
}

fn total(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

#[test]
fn only_the_boids_change_the_total_whatever_the_scale() {
    for (scale, edges) in [(1e-20, "wrap"), (1.0, "bounce"), (1e20, "wrap")] {
        let rule = format!(
            "(*next).got += me.taken.food; take(fields.food, {scale:e} * random(me, 0u));
            deposit(fields.food, {scale:e} * 0.25); deposit(fields.food, {scale:e} * 0.125);"
        );
        let scenario =
            changed(&with_field(20_000, "cells = [5, 4], diffuse = 0.3", &rule), &[&format!("world.edges={edges}")]);
        let mut simulation = run(&scenario, 30);
        let left = total(&simulation.read_field(0).wait().unwrap());
        // What was taken in the last step shows in the next.
        simulation.run(1).unwrap();
        let (got, brought) = (total(&state_of(&simulation).attributes["got"]), 30.0 * 20_000.0 * 0.375 * scale);
        assert!(((left + got) / brought - 1.0).abs() < 1e-6 && got > 0.9 * brought, "{left} + {got} of {brought}");
    }
}

#[test]
fn diffusion_alone_keeps_the_total_and_evens_out() {
    for changes in
        [&["world.edges=bounce"][..], &["world.size=[9, 9, 9]", "fields.food.cells=[6, 5, 4]", "world.edges=open"]]
    {
        let scenario = changed(&with_field(0, "cells = [9, 7], start.share = 0.1, diffuse = 1", ""), changes);
        let [first, last] = [0, 500].map(|steps| run(&scenario, steps).read_field(0).wait().unwrap());
        assert_eq!(total(&first), (0.1 * first.len() as f64).round());
        assert!(
            last.iter().all(|&value| (f64::from(value) * last.len() as f64 / total(&first) - 1.0).abs() < 1e-4),
            "{last:?}"
        );
    }
}

#[test]
fn a_lone_asker_gets_exactly_what_is_there_and_leaves_exactly_nothing() {
    let scenario =
        with_field(1, "cells = [1, 1], start = 0.3", "(*next).got += me.taken.food; take(fields.food, 0.7);");
    let state = state_of(&run(&scenario, 3));
    assert_eq!((state.attributes["got"][0], state.fields["food"][0]), (0.3, 0.0));
}

#[test]
fn a_field_can_be_set_and_keeps_its_values_until_its_cells_or_start_change() {
    let scenario = with_field(1, "cells = [3, 2], start = 1", "");
    let (mut simulation, values) = (run(&scenario, 0), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    simulation.set_field(0, &values).unwrap();
    assert_mentions(
        &simulation.set_field(0, &values[1..]).unwrap_err().to_string(),
        &["`food`", "5 values for 6 cells"],
    );
    assert_mentions(&simulation.set_field(0, &[f32::NAN; 6]).unwrap_err().to_string(), &["finite"]);
    let changes = ["fields.food.diffuse=0.5", "fields.scent.cells=[2, 2]", "species.boid.count=9"];
    simulation.set_scenario(&changed(&scenario, &changes)).unwrap();
    assert_eq!(simulation.read_field(0).wait().unwrap(), values);
    assert_eq!(simulation.read_metrics().wait().unwrap()[0].field_means[..2], [2.5, 0.0]);
    simulation.set_scenario(&changed(&scenario, &["fields.food.start=7"])).unwrap();
    assert_eq!(simulation.read_field(0).wait().unwrap(), [7.0; 6]);
}

#[test]
fn what_is_not_finite_stays_out_and_is_warned_of() {
    let grow = "wgsl = 'fn grow(value: f32, position: Vector) -> f32 { return 1.0 / (value - 2.0); }'";
    let scenario =
        with_field(9, &format!("cells = [2, 2], start = 2, {grow}"), "deposit(fields.food, 1.0 / me.attributes.got);");
    let simulation = run(&scenario, 3);
    assert_eq!(simulation.read_field(0).wait().unwrap(), [2.0; 4]);
    let warnings: Vec<_> = simulation.read_warnings().wait().unwrap().iter().map(ToString::to_string).collect();
    assert_mentions(&warnings.join("\n"), &["fields.food.wgsl", "species.boid.custom"]);
}

#[test]
fn a_field_that_would_not_fit_is_refused_before_it_is_made() {
    let refusal = Simulation::new(&gpu(), &with_field(1, "cells = [16000, 16000], start.share = 0.5", "")).unwrap_err();
    assert!(matches!(refusal, Error::TooMany { .. }), "{refusal}");
    assert_mentions(&refusal.to_string(), &["cells of fields"]);
    let vast = with_field(1, "cells = [1, 1]", "").with(&["fields.food.cells=[1000000, 1000000]".parse().unwrap()]);
    assert_mentions(&vast.unwrap_err().to_string(), &["fields.food.cells"]);
}

#[test]
fn a_larger_flock_keeps_the_size_of_the_cells() {
    let scenario =
        changed(&with_field(100, "cells = [32, 24]", ""), &["species.boid.arrivals=2", "species.boid.capacity=150"]);
    let larger = scenario.scaled_to(400);
    assert_eq!(larger.fields["food"].cells, [64, 48]);
    assert_eq!((larger.species["boid"].arrivals, larger.species["boid"].capacity), (Some(8.0), Some(600)));
    assert_eq!(State::start(&larger).field(&larger, 0).unwrap().len(), 64 * 48);
}
