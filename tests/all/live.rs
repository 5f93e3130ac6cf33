//! Changes to a flock while it runs.

use murmuration::{Error, Scenario, Simulation, State, max_boids, scenario::Preset};

use crate::support::{changed, gpu, run, run_from, state_of};

fn small_meadow() -> Scenario {
    changed(&Scenario::preset("meadow").unwrap().scaled_to(600), &["species.hawk.count=3", "worms.rate=0.5"])
}

fn ids(state: &State, species: usize) -> Vec<u64> {
    state.boids.iter().filter(|boid| boid.species == species).map(|boid| boid.id).collect()
}

#[test]
fn a_count_drops_the_highest_ids_or_appends_and_renumbers_nobody() {
    let mut simulation = run(&small_meadow(), 30);
    let before = state_of(&simulation);
    simulation.set_scenario(&changed(&small_meadow(), &["species.boid.count=400", "species.hawk.count=5"])).unwrap();
    let fewer = state_of(&simulation);
    assert_eq!((ids(&fewer, 0), ids(&fewer, 1)), ((0..400).collect(), (600..605).collect()));
    for boid in &fewer.boids[..403] {
        let old = before.boids[boid.id as usize];
        assert_eq!(
            (boid.position, boid.velocity, boid.fed, boid.target),
            (old.position, old.velocity, old.fed, old.target)
        );
    }
    assert_eq!((&fewer.worms, fewer.step), (&before.worms, 30));

    let more = changed(&small_meadow(), &["species.boid.count=700", "species.hawk.count=5"]);
    simulation.set_scenario(&more).unwrap();
    let grown = state_of(&simulation);
    assert_eq!(ids(&grown, 0), (0..600).chain(605..705).collect::<Vec<_>>());
    assert!(grown.boids[400..600].iter().all(|boid| boid.fed == 0 && boid.target.is_none()));
    simulation.run(5).unwrap();
    assert!(state_of(&simulation) == state_of(&run_from(&more, &grown, 5)));
}

#[test]
fn scaling_keeps_the_density_and_stretches_places() {
    let scenario =
        changed(&small_meadow(), &["worms.planned=[{ step = 9, position = [10, 20] }]", "pointer.position=[1, 2]"]);
    let larger = scenario.scaled_to(2400);
    assert_eq!(larger.world.size[0], 2.0 * scenario.world.size[0]);
    assert_eq!(larger.species.values().map(|species| species.count).collect::<Vec<_>>(), [2400, 12]);
    let worms = larger.worms.as_ref().unwrap();
    assert_eq!((worms.rate, &*worms.planned[0].position), (2.0, &[20.0, 40.0][..]));
    assert_eq!(scenario.scaled_to(10).species["hawk"].count, 1);

    let mut simulation = run(&scenario, 20);
    let before = state_of(&simulation);
    simulation.set_scenario(&larger).unwrap();
    let after = state_of(&simulation);
    assert!(before.boids.iter().zip(&after.boids).all(|(old, new)| new.position == 2.0 * old.position));
    assert!(
        !before.worms.is_empty()
            && before.worms.iter().zip(&after.worms).all(|(old, new)| new.position == 2.0 * old.position)
    );
}

#[test]
fn species_come_and_go_by_name() {
    let mut simulation = run(&small_meadow(), 3);
    let hawks = state_of(&simulation).boids.split_off(600);
    simulation
        .set_scenario(&changed(
            &small_meadow(),
            &["controls=[]", "species={ hawk = { count = 3 }, moth = { count = 2 } }"],
        ))
        .unwrap();
    let after = state_of(&simulation);
    assert_eq!((ids(&after, 0), ids(&after, 1)), (vec![600, 601, 602], vec![0, 1]));
    assert_eq!(after.boids[2].position, hawks[0].position);
}

fn number_keys(value: &toml::Value, key: &str, keys: &mut Vec<String>) {
    match value {
        toml::Value::Table(table) => table
            .iter()
            .for_each(|(name, value)| number_keys(value, format!("{key}.{name}").trim_start_matches('.'), keys)),
        toml::Value::Float(_) | toml::Value::Integer(_) => keys.push(key.to_owned()),
        _ => {}
    }
}

#[test]
fn each_setting_goes_to_zero_and_back() {
    let extras = [
        "species.boid.speed.min=0",
        "species.boid.wander.weight=0.2",
        "species.boid.max_turn=40",
        "world.walls={ margin = 9, weight = 0.01 }",
    ];
    let scenario = changed(&small_meadow(), &extras);
    let (mut simulation, mut keys, mut refused) = (run(&scenario, 1), Vec::new(), Vec::new());
    number_keys(&toml::from_str(&scenario.to_toml()).unwrap(), "", &mut keys);
    for key in keys
        .iter()
        .filter(|key| !key.contains("look") && !key.starts_with("camera") && !key.starts_with("species.hawk.vision"))
    {
        let Ok(zeroed) = scenario.with(&[format!("{key}=0").parse().unwrap()]) else {
            refused.push(key.as_str());
            continue;
        };
        for scenario in [&zeroed, &scenario] {
            simulation.set_scenario(scenario).unwrap();
            simulation.run(3).unwrap();
            assert!(
                state_of(&simulation).boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()),
                "{key}"
            );
        }
    }
    assert_eq!(refused, ["version", "dt", "steps_per_second", "worms.lifetime"]);
    simulation.run(60).unwrap();
    let metrics = &simulation.read_metrics().wait().unwrap()[0];
    assert!(metrics.count == 600 && metrics.mean_speed > 0.5 && metrics.mean_neighbours > 2.0, "{metrics:?}");
}

#[test]
fn too_many_boids_are_told_the_maximum_and_the_scene_is_kept() {
    let mut simulation = run(&small_meadow(), 2);
    let (before, too_many) = (state_of(&simulation), small_meadow().scaled_to(200_000_000));
    assert_eq!(max_boids(&gpu().device().limits()), 8_388_608);
    for error in [simulation.set_scenario(&too_many).unwrap_err(), Simulation::new(&gpu(), &too_many).unwrap_err()] {
        assert!(matches!(error, Error::TooMany { max: 8_388_608, .. }), "{error}");
    }
    assert!(state_of(&simulation) == before && *simulation.scenario() == small_meadow());
}

#[test]
fn a_read_back_shows_the_flock_that_it_was_asked_of() {
    let scenarios = [
        small_meadow(),
        Scenario::preset("predators-3d").unwrap(),
        small_meadow().scaled_to(90),
        Scenario::preset("worms").unwrap(),
    ];
    let mut simulation = run(&small_meadow(), 0);
    let mut ask = |scenario: &Scenario| {
        simulation.set_scenario(scenario).unwrap();
        simulation.step().unwrap();
        (simulation.read_state(), simulation.bytes())
    };
    let asked: Vec<_> = scenarios.iter().cycle().take(12).map(&mut ask).collect();
    assert_eq!(asked[7].1, asked[11].1);
    for ((state, _), scenario) in asked.into_iter().zip(scenarios.iter().cycle()) {
        let boids = state.wait().unwrap().boids;
        assert_eq!(
            (boids.len() as u64, boids.iter().any(|boid| boid.position.z != 0.0)),
            (scenario.total_count(), scenario.dimensions() == 3)
        );
    }
}

#[test]
fn every_preset_steps_200_000_boids() {
    for Preset { name, .. } in Preset::ALL {
        // A smaller budget keeps the presets with hundreds of neighbours quick.
        let scaled = changed(&Scenario::preset(name).unwrap().scaled_to(200_000), &["neighbour_budget=128"]);
        let after = state_of(&run(&scaled, 1));
        assert!(
            after.boids.len() >= 200_000
                && after.boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.length() > 0.0),
            "{name}"
        );
    }
}
