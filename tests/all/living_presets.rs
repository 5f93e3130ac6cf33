//! The presets with births, deaths and fields show what they say.

use murmuration::{Metrics, Scenario, Simulation};

use crate::support::{changed, run};

fn preset(name: &str, count: u32, changes: &[&str]) -> Scenario {
    changed(&Scenario::preset(name).unwrap().scaled_to(count), changes)
}

fn metrics(simulation: &Simulation) -> Vec<Metrics> {
    simulation.read_metrics().wait().unwrap()
}

/// The mean of a species' attribute after some steps.
fn mean_after(scenario: &Scenario, steps: u64, attribute: &str) -> f32 {
    let place = scenario.attribute_names().iter().position(|&name| name == attribute).unwrap();
    metrics(&run(scenario, steps))[0].attributes[place].mean
}

/// The expected numbers are from a float64 program of the same model in NumPy, over the same steps of four seeds.
#[test]
fn wolves_sheep_and_grass_settle_at_the_models_numbers() {
    for seed in 0..2 {
        let scenario = preset("wolves", 100, &[&format!("seed={seed}")]);
        assert_eq!((scenario.species["wolf"].count, &scenario.fields["grass"].cells[..]), (50, &[51, 51][..]));
        let (mut simulation, mut means) = (run(&scenario, 500), [0.0; 3]);
        for _ in 0..75 {
            simulation.run(20).unwrap();
            let [sheep, wolves] = simulation.read_counts().wait().unwrap()[..] else { panic!() };
            let ripe = simulation.read_field(0).wait().unwrap().iter().filter(|&&value| value == 1.0).count() as u32;
            assert!(sheep > 0 && wolves > 0);
            means.iter_mut().zip([sheep, wolves, ripe]).for_each(|(mean, now)| *mean += f64::from(now) / 75.0);
        }
        assert!(means.iter().zip([180.5, 61.0, 922.0]).all(|(mean, own)| (mean / own - 1.0).abs() < 0.15), "{means:?}");
    }
}

#[test]
fn fish_come_to_school_only_if_crowds_confuse_their_hunters() {
    let traits = |confusion: u8| {
        [0, 1, 2].map(|seed| {
            let changes = [format!("seed={seed}"), format!("parameters.confusion={confusion}")];
            mean_after(&preset("evolve", 3000, &changes.each_ref().map(String::as_str)), 1800, "social")
        })
    };
    let (with, without) = (traits(1), traits(0));
    assert!(with.iter().all(|&social| social > 0.22), "{with:?}");
    assert!(without.iter().sum::<f32>().abs() / 3.0 < 0.12, "{without:?}");
}

#[test]
fn slime_lays_45_for_each_speck_and_gathers_it_into_veins() {
    let simulation = run(&preset("slime", 10_000, &[]), 200);
    let mut scent = simulation.read_field(0).wait().unwrap();
    let total = f64::from(metrics(&simulation)[0].field_means[0]) * scent.len() as f64;
    assert!((total / 450_000.0 - 1.0).abs() < 1e-4, "{total}");
    scent.sort_by(f32::total_cmp);
    let in_veins: f32 = scent[scent.len() * 4 / 5..].iter().sum();
    assert!(f64::from(in_veins) > 0.85 * total, "{in_veins}");
}

#[test]
fn ants_bring_food_home_faster_with_a_trail() {
    let delivered = |scent| mean_after(&preset("ants", 5000, &[scent]), 500, "delivered");
    let (with, without) = (delivered("parameters.scent=1"), delivered("parameters.scent=0"));
    assert!(without > 0.1 && with > 3.0 * without, "{with}, {without}");
}

#[test]
fn larger_groups_stay_in_the_dark_better() {
    let light_on = |count: u32| {
        let of_seed = |seed: u8| {
            let (seed, count) = (format!("seed={seed}"), format!("species.fish.count={count}"));
            let tank = ["world.size=[160, 160]", "fields.light.cells=[40, 40]", "species.fish.start.size=[10, 10]"];
            let mut simulation = run(&preset("shade", 100, &[&tank[..], &[&seed, &count]].concat()), 400);
            let lit = |_| simulation.run(100).map(|()| metrics(&simulation)[0].attributes[0].mean).unwrap();
            (0..12).map(lit).sum::<f32>() / 12.0
        };
        (0..6).map(of_seed).sum::<f32>() / 6.0
    };
    let [alone, few, many] = [1, 16, 400].map(light_on);
    assert!(few < alone && many < few && many < 0.6 * alone, "{alone}, {few}, {many}");
}
