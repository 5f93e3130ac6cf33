//! Worms and catches.

use std::collections::HashSet;

use murmuration::{Scenario, State, glam::Vec3, state::Event};

use crate::support::{changed, flat_state, run_from, scenario, state_of, with_events};

fn meadow(worms: &str) -> Scenario {
    scenario(&format!(
        "world.size = [100, 100]\nworms = {worms}\n[species.boid]\ncount = 0\nforage = {{ radius = 10, weight = 0, eat_radius = 1 }}"
    ))
}

fn meals(events: &[Event]) -> Vec<[u64; 3]> {
    let meal = |event: &Event| match *event {
        Event::WormEaten { t, worm_id, boid_id } => Some([t, worm_id, boid_id]),
        _ => None,
    };
    events.iter().filter_map(meal).collect()
}

#[test]
fn worms_come_evenly_after_the_planned_ones_and_hide_on_time() {
    let (_, events) = with_events(
        &meadow("{ rate = 0.4, lifetime = 3, planned = [{ step = 4, position = [1, 2] }] }"),
        &State::default(),
        8,
    );
    let brief = |event: &Event| match *event {
        Event::WormPopsHisHeadUp { t, worm_id, .. } => format!("{t}+{worm_id}"),
        Event::WormHid { t, worm_id } => format!("{t}-{worm_id}"),
        _ => panic!("{event:?}"),
    };
    assert_eq!(events.iter().map(brief).collect::<Vec<_>>().join(" "), "0+1 2+2 3-1 4+0 5-2 5+3 7-0 7+4");
}

#[test]
fn the_lowest_id_eats_and_a_latecomer_never_notices() {
    let worm = meadow("{ planned = [{ step = 0, position = [50, 50] }] }");
    let (simulation, events) =
        with_events(&worm, &flat_state(&[[30.0, 50.0, 20.0, 0.0], [54.0, 50.0, -2.0, 0.0], [50.0, 46.0, 0.0, 2.0]]), 5);
    assert_eq!(meals(&events), [[2, 0, 1]]);
    let after = state_of(&simulation);
    assert_eq!(
        after.boids.iter().map(|boid| (boid.fed, boid.target)).collect::<Vec<_>>(),
        [(0, None), (1, None), (0, None)]
    );
    assert!(after.worms.is_empty() && after.worms_eaten == 1);
}

#[test]
fn a_later_worm_replaces_the_target_whatever_its_id() {
    let worms = meadow(
        "{ planned = [{ step = 1, position = [99, 50] }, { step = 0, position = [3, 50] }, { step = 0, position = [4, 50] }] }",
    );
    for (steps, id) in [(1, 2), (2, 0)] {
        let state = state_of(&run_from(&worms, &flat_state(&[[1.0, 50.0, 0.0, 0.0]]), steps));
        assert_eq!(state.worms[state.boids[0].target.unwrap() as usize].id, id);
    }
}

#[test]
fn among_100_000_worms_each_ends_once() {
    let feast = changed(
        &meadow("{ rate = 10000, lifetime = 10 }"),
        &["species.boid.count=5000", "species.boid.forage={ radius = 1, weight = 0.5, eat_radius = 0.6 }"],
    );
    let (simulation, events) = with_events(&feast, &State::start(&feast), 14);
    let ended = events.iter().filter_map(|event| match event {
        Event::WormEaten { worm_id, .. } | Event::WormHid { worm_id, .. } => Some(*worm_id),
        _ => None,
    });
    let after = state_of(&simulation);
    let mut ids: Vec<u64> = ended.chain(after.worms.iter().map(|worm| worm.id)).collect();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..140_000) && events.is_sorted_by_key(Event::t));
    assert!(after.worms_eaten > 1000 && after.worms.len() > 80_000);
    assert_eq!(
        [meals(&events).len() as u64, after.boids.iter().map(|boid| u64::from(boid.fed)).sum()],
        [after.worms_eaten; 2]
    );
}

#[test]
fn among_10_000_hunters_each_prey_is_caught_once_and_starts_anywhere() {
    let hunt = scenario(
        "world.size = [100, 100]\nspecies.boid.count = 4000\nspecies.hawk = { count = 10000, catch = { prey = ['boid'], radius = 3 } }",
    );
    let (simulation, events) = with_events(&hunt, &State::start(&hunt), 1);
    let caught: HashSet<u64> = events
        .iter()
        .filter_map(|event| if let Event::BoidCaught { t: 1, boid_id, .. } = event { Some(*boid_id) } else { None })
        .collect();
    let after = state_of(&simulation);
    assert_eq!(
        [events.len(), caught.len(), after.catches as usize, after.boids.iter().map(|boid| boid.fed as usize).sum()],
        [4000; 4]
    );
    let places: Vec<f32> =
        after.boids[..4000].iter().flat_map(|boid| [boid.position.x / 100.0, boid.position.y / 100.0]).collect();
    crate::engine::chance::assert_uniform(places);
}

#[test]
fn hunters_with_no_prey_fly_on() {
    let only_hawks = changed(&Scenario::preset("meadow").unwrap(), &["species.boid.count=0"]);
    let after = state_of(&run_from(&only_hawks, &State::start(&only_hawks), 5));
    assert!(
        !after.boids.is_empty()
            && after
                .boids
                .iter()
                .all(|hawk| hawk.neighbours == 0 && hawk.velocity.is_finite() && hawk.velocity != Vec3::ZERO)
    );
}
