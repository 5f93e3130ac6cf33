//! Births and deaths. `src/check/pasture.rs` holds single steps against float64.

use std::collections::{BTreeSet, HashSet};

use murmuration::{
    Error, Scenario, Simulation, State,
    glam::Vec3,
    state::{Boid, CauseOfDeath, Event},
    wgpu,
};

use crate::support::*;

const BREED: &str = "breed(*next, me.position + random_direction(me, 1u), random_direction(me, 2u));";

fn cells(count: u32, keys: &str, statements: &str) -> Scenario {
    scenario(&format!("world.size = [200, 200]\n[species.cell]\ncount = {count}\n{keys}\n{}", doing(statements)))
}

/// Flocking prey whose number swings between some tens and some thousands, with hunters and worms.
fn swinging() -> Scenario {
    let rule = doing(&format!(
        "(*next).meals += f32(me.meals);
        let is_boom = u32(time) % 40u < 20u;
        if random(me, 0u) < 0.3 {{ if is_boom {{ {BREED} }} else {{ die(); }} }}"
    ));
    scenario(&format!(
        "world.size = [200, 150]
        worms = {{ rate = 2, lifetime = 9 }}
        species.hawk = {{ count = 20, arrivals = 0.3, lifespan = 30, catch = {{ prey = ['bird'], radius = 2, kills = true }} }}
        [species.bird]
        count = 30
        arrivals = 2.5
        speed = {{ min = 1, max = 2 }}
        noise = 10
        vision.radius = 6
        alignment.weight = 0.1
        cohesion.weight = 0.01
        variation.speed = 0.2
        flee = {{ from = ['hawk'], radius = 8, weight = 0.1 }}
        forage = {{ radius = 20, weight = 0.02, eat_radius = 2 }}
        attributes = {{ meals = {{ min = 0, max = 1 }} }}
        {rule}"
    ))
}

fn counts(simulation: &Simulation) -> Vec<u32> {
    simulation.read_counts().wait().unwrap()
}

#[test]
fn a_run_is_the_same_whenever_its_storage_grows_or_shrinks() {
    let scenario = swinging();
    let whole = state_of(&run(&scenario, 100));
    assert!(whole.boids.len() > 2000 && whole.worms_eaten > 0 && whole.catches > 0, "{}", whole.boids.len());

    let mut stepped = run(&scenario, 0);
    (0..100).for_each(|_| stepped.step().unwrap());
    assert!(state_of(&stepped) == whole);

    let resumed = [19, 21, 7, 53]
        .iter()
        .fold(State::start(&scenario), |state, &steps| state_of(&run_from(&scenario, &state, steps)));
    assert!(resumed == whole);

    let capped = changed(&scenario, &["species.bird.capacity=90000", "species.hawk.capacity=500"]);
    let (mut embedded, mut encoder) = (run(&capped, 0), gpu().device().create_command_encoder(&Default::default()));
    (0..100).for_each(|_| embedded.encode_step(&mut encoder).unwrap());
    gpu().queue().submit([encoder.finish()]);
    assert!(state_of(&embedded) == whole);
    let refusal = run(&scenario, 0).encode_step(&mut gpu().device().create_command_encoder(&Default::default()));
    assert_mentions(&refusal.unwrap_err().to_string(), &["species.hawk.capacity", "encode_step"]);
}

#[test]
fn events_and_metrics_account_for_every_boid_and_no_id_comes_twice() {
    let (scenario, start) = (swinging(), State::start(&swinging()));
    let (simulation, events) = with_events(&scenario, &start, 60);
    let mut living: BTreeSet<u64> = start.boids.iter().map(|boid| boid.id).collect();
    let (mut ever, mut totals, mut caught) = (living.clone(), [[0; 2]; 2], HashSet::new());
    let end = state_of(&simulation);
    for event in &events {
        match event {
            Event::BoidCaught { t, boid_id, .. } => assert!(caught.insert((*t, *boid_id))),
            Event::BoidBorn { t, boid_id, species, parent_id } => {
                assert!(ever.insert(*boid_id) && living.insert(*boid_id));
                assert!(parent_id.is_none_or(|parent| ever.contains(&parent) && !caught.contains(&(*t, parent))));
                totals[usize::from(species == "bird")][0] += 1;
                let life = end.boids.iter().position(|boid| boid.id == *boid_id).map(|index| end.lives[index]);
                assert!(life.is_none_or(|life| (life.born, life.parent) == (*t, *parent_id)));
            }
            Event::BoidDied { t, boid_id, species, cause } => {
                let own = if species == "bird" { CauseOfDeath::Rule } else { CauseOfDeath::Age };
                assert_eq!(*cause, if caught.contains(&(*t, *boid_id)) { CauseOfDeath::Caught } else { own });
                assert!(living.remove(boid_id));
                totals[usize::from(species == "bird")][1] += 1;
            }
            _ => {}
        }
    }
    assert!(end.boids.iter().map(|boid| boid.id).eq(living));
    for (species, metrics) in simulation.read_metrics().wait().unwrap().iter().enumerate() {
        let speeds: Vec<_> =
            end.boids.iter().filter(|boid| boid.species == species).map(|boid| boid.velocity.length()).collect();
        assert_eq!(([metrics.births, metrics.deaths], metrics.count as usize), (totals[species], speeds.len()));
        assert!((metrics.mean_speed - speeds.iter().sum::<f32>() / speeds.len() as f32).abs() < 1e-3);
    }
}

#[test]
fn a_population_doubles_in_every_step() {
    assert_eq!(counts(&run(&cells(1, "", BREED), 18)), [1 << 18]);
}

#[test]
fn one_that_has_died_out_is_started_again_by_keyed_arrivals() {
    let track = "timeline=[{ key = 'species.cell.arrivals', steps = [0, 9, 10], values = [0, 0, 0.25] }]";
    let scenario =
        cells(500, "arrivals = 0\nlifespan = 4\nstart = { centre = [50, 60], size = [2, 2], speed = 0 }", "");
    let mut simulation = run(&changed(&scenario, &[track]), 0);
    let history = [3, 1, 9, 1, 1000].map(|steps| {
        simulation.run(steps).unwrap();
        counts(&simulation)[0]
    });
    assert_eq!(history, [500, 0, 0, 1, 1]);
    let (state, metrics) = (state_of(&simulation), simulation.read_metrics().wait().unwrap()[0]);
    assert_eq!((metrics.births, metrics.deaths, state.boids[0].id, state.lives[0].parent), (251, 750, 750, None));
    assert!(state.boids[0].position.distance(Vec3::new(50.0, 60.0, 0.0)) < 1.5);
}

#[test]
fn age_counts_from_the_first_step_and_a_lifespan_ends_the_step_that_reaches_it() {
    let ages = cells(
        1,
        "lifespan = 0.3\nattributes.last = -1",
        &format!("(*next).last = me.age; if me.age == 0.0 {{ {BREED} }}"),
    );
    let state = state_of(&run(&changed(&ages, &["dt=0.1"]), 1000));
    // The newest has not acted yet, and has its parent's.
    assert_eq!(Vec::from_iter(state.lives.iter().map(|life| life.born)), [998, 999, 1000]);
    assert!(state.attributes["last"].iter().zip([0.1, 0.0, 0.0]).all(|(got, age)| (got - age).abs() < 1e-6));
}

#[test]
fn a_capacity_gives_all_parents_the_same_chance() {
    let scenario = cells(8000, "capacity = 10000", BREED);
    let state = state_of(&run(&scenario, 1));
    assert_eq!(state.boids.len(), 10_000);
    let parents: HashSet<_> = state.lives[8000..].iter().map(|life| life.parent.unwrap()).collect();
    let share = |holds: &dyn Fn(&Boid) -> bool| parents.iter().filter(|&&id| holds(&state.boids[id as usize])).count();
    for half in [share(&|boid| boid.id < 4000), share(&|boid| boid.id % 2 == 0), share(&|boid| boid.position.y < 100.0)]
    {
        assert!(parents.len() == 2000 && (920..1080).contains(&half), "{half}");
    }
}

#[test]
fn of_two_hunters_as_near_neither_has_an_advantage() {
    let hunt = scenario(
        "world.size = [4000, 10]\nspecies.sheep.count = 0
        species.wolf = { count = 0, catch = { prey = ['sheep'], radius = 2, kills = true, one_at_a_time = true } }",
    );
    let boid = |id: u64| {
        Boid::new(id, usize::from(id % 3 != 1), Vec3::new((id / 3 * 8 + id % 3) as f32, 5.0, 0.0), Vec3::ZERO)
    };
    let state = state_of(&run_from(&hunt, &State::from_boids((0..1500).map(boid).collect()), 1));
    let [first, second] =
        [0, 2].map(|place| state.boids.iter().filter(|boid| boid.id % 3 == place && boid.fed == 1).count());
    assert!(state.boids.len() == 1000 && first + second == 500 && (210..290).contains(&first), "{first}, {second}");
}

#[test]
fn ids_go_past_32_bits_and_all_of_them_count_in_random() {
    let scenario = cells(0, "attributes.luck = 0", &format!("(*next).luck = random(me, 0u); {BREED}"));
    let ids = [5, (1 << 32) + 5, (1 << 33) - 2];
    let start = State::from_boids(ids.map(|id| Boid::new(id, 0, Vec3::ZERO, Vec3::X)).into());
    let (simulation, events) = with_events(&scenario, &start, 1);
    let (state, last) = (state_of(&simulation), ids[2]);
    assert!(state.boids.iter().map(|boid| boid.id).eq(ids.into_iter().chain(last + 1..=last + 3)));
    assert_eq!(BTreeSet::from_iter(state.lives.iter().filter_map(|life| life.parent)), ids.into());
    assert!(matches!(events[2], Event::BoidBorn { boid_id, .. } if boid_id == last + 3));
    assert_ne!(state.attributes["luck"][0], state.attributes["luck"][1]);
}

#[test]
fn memory_follows_the_living_and_stays_flat_through_turnover() {
    let rule =
        format!("if random(me, 0u) < 0.1 {{ die(); {BREED} }} if time == 300.0 && me.id % 64u > 0u {{ die(); }}");
    let mut simulation = run(&cells(20_000, "", &rule), 20);
    let steady = simulation.bytes();
    simulation.run(280).unwrap();
    assert_eq!(simulation.bytes(), steady);
    assert!(simulation.read_metrics().wait().unwrap()[0].births > 500_000);
    simulation.run(200).unwrap();
    simulation.run(1).unwrap();
    assert!(simulation.bytes() < steady / 4, "{} of {steady}", simulation.bytes());
}

#[test]
fn a_full_adapter_is_an_error_that_leaves_the_last_step_whole() {
    let small = gpu_with(wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..wgpu::Limits::defaults() });
    let scenario = cells(3, "", BREED);
    let mut simulation = Simulation::new(&small, &scenario).unwrap();
    let error = simulation.run(30).unwrap_err();
    assert!(matches!(error, Error::TooMany { .. }), "{error}");
    let state = state_of(&simulation);
    assert!(state.step == simulation.step_count() && state.boids.len() == 3 << state.step && state.step > 10);
    assert!(state == state_of(&run(&scenario, state.step)));
}

#[test]
fn a_live_change_keeps_the_living_their_ids_and_their_totals() {
    let mut simulation = run(&swinging(), 15);
    let before = state_of(&simulation);
    let changes = ["species.hawk.count=25", "species.bird.attributes.mood=2", "world.size=[400, 150]"];
    simulation.set_scenario(&changed(&swinging(), &changes)).unwrap();
    let after = state_of(&simulation);
    let (old, new) = after.boids.split_at(before.boids.len());
    assert!(
        old.iter().zip(&before.boids).all(|(now, then)| now.id == then.id && now.position.x == 2.0 * then.position.x)
    );
    assert!(new.len() == 5 && new.iter().all(|boid| boid.id >= before.next_id && boid.species == 0));
    assert_eq!((after.step, &after.turnover[1]), (15, &before.turnover[1]));
    simulation.run(5).unwrap();
}

#[test]
fn a_rule_keeps_its_own_functions_of_the_same_names() {
    let own = "world.size = [9, 9]
        [species.boid]
        count = 5
        attributes.found = 0
        custom.wgsl = '''
        fn die() -> f32 { return 6.0; }
        fn sense(x: f32) -> f32 { let take = 1.0; return x + take; }
        fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {
            let fields = 0.5;
            (*next).found = sense(die()) + fields;
            return Vector();
        }'''";
    assert!(!scenario(own).has_turnover());
    assert_eq!(state_of(&run(&scenario(own), 1)).attributes["found"], [7.5; 5]);
}

#[test]
fn all_rules_at_once_fit_the_default_limits_and_resume_exactly() {
    let (deeds, hunting) = (
        "take(fields.a, 1.0); deposit(fields.b, me.taken.a + slope(fields.a, me.position).x + me.age + f32(me.meals));",
        "{ prey = ['bird'], radius = 1, kills = true, one_at_a_time = true }",
    );
    let code = format!(
        "fn see(me: Me, other: Other) -> Sums {{ return Sums(sense(fields.b, me.position) + f32(other.id)); }}
        fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {{
            {deeds}
            if random(me, 0u) < 0.05 {{ die(); }} else if random(me, 0u) > 0.9 {{ {BREED} }}
            return Vector(1e-9 * sums.all);
        }}"
    );
    for (preset, cells) in [("starlings", "[4, 4, 4]"), ("reef", "[9, 9]")] {
        let preset = Scenario::preset(preset).unwrap().scaled_to(1500);
        let name = preset.species.keys().next().unwrap();
        let changes = [
            format!("fields={{ a = {{ cells = {cells}, start = 9, diffuse = 0.1 }}, b = {{ cells = {cells} }} }}"),
            format!("species.{name}.custom={{ sums = {{ all = 'number' }}, wgsl = '''{code}''' }}"),
            format!("species.{name}.forage={{ radius = 9, weight = 0.01, eat_radius = 1 }}"),
            format!("species.owl={{ count = 300, lifespan = 99, catch = {} }}", hunting.replace("bird", name)),
            "worms={ rate = 3, lifetime = 9 }".to_owned(),
            "look.inspect=7".to_owned(),
        ];
        let scenario = changed(&preset, &changes.each_ref().map(String::as_str));
        let (whole, part) = (state_of(&run(&scenario, 12)), state_of(&run(&scenario, 5)));
        assert!(whole == state_of(&run_from(&scenario, &part, 7)) && whole.turnover.iter().any(|own| own.births > 500));
    }
}
