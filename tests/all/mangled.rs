//! Readers meet damaged input with an error or a valid result, never a panic.

use murmuration::{Scenario, Simulation, State, scenario::Preset};
use proptest::{prelude::*, sample::Index};

use crate::support::{changed, gpu, seeded, state_of};

const INTRUDERS: [&[u8]; 16] = [
    b"",
    b"\n",
    b"\"",
    b",",
    b"=",
    b"[",
    b"]",
    b"{",
    b"-",
    b"nan",
    b"1e39",
    b"99999999999999999999",
    b"0",
    b".",
    b"\xff\0",
    "é".as_bytes(),
];

/// Each edit replaces a few bytes somewhere.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static [u8])>> {
    prop::collection::vec((any::<Index>(), 0..6_usize, prop::sample::select(&INTRUDERS[..])), 1..4)
}

fn mangle(text: &[u8], edits: &[(Index, usize, &[u8])]) -> Vec<u8> {
    edits.iter().fold(text.to_vec(), |mut text, (place, length, intruder)| {
        let start = place.index(text.len());
        text.splice(start..(start + length).min(text.len()), intruder.iter().copied());
        text
    })
}

proptest! {
    #![proptest_config(seeded(9, 1500))]

    #[test]
    fn scenarios(preset in prop::sample::select(Preset::ALL), edits in edits()) {
        let text = Scenario::read_text(&mangle(preset.text.as_bytes(), &edits)[..]).unwrap();
        match Scenario::from_toml(&text, "mangled") {
            Ok(scenario) => prop_assert_eq!(Scenario::from_toml(&scenario.to_toml(), "again"), Ok(scenario)),
            Err(error) => prop_assert!(error.to_string().starts_with("mangled") && !error.problem.is_empty()),
        }
    }

    #[test]
    fn links(edits in edits()) {
        let scenario = Scenario::preset("mill").unwrap();
        let link = mangle(scenario.to_link("").unwrap().as_bytes(), &edits);
        prop_assert!(Scenario::from_link(&String::from_utf8_lossy(&link)).ok().is_none_or(|read| read == scenario));
    }

    #[test]
    fn state_files(edits in edits()) {
        let text = b"id,species,x,y,vx,vy,neighbours,fed\n0,boid,1.5,2,3,4,5,6\n1,boid,7,8.25,9,10,11,12\n";
        let read = State::read_csv(&Scenario::preset("mill").unwrap(), &mangle(text, &edits)[..], "mangled");
        prop_assert!(read.iter().flat_map(|state| &state.boids).all(|boid| boid.position.is_finite() && boid.velocity.is_finite()));
    }
}

const NUMBERS: [&str; 14] = [
    "dt",
    "world.size.0",
    "world.size.1",
    "world.centre_pull",
    "worms.lifetime",
    "pointer.radius",
    "neighbour_budget",
    "species.boid.vision.radius",
    "species.boid.separation.radius",
    "species.boid.separation.weight",
    "species.boid.flee.radius",
    "species.boid.forage.radius",
    "species.hawk.cruise.speed",
    "species.hawk.catch.radius",
];

proptest! {
    #![proptest_config(seeded(9, 40))]

    #[test]
    fn extreme_but_valid_numbers_run_or_are_refused(changes in prop::collection::vec((prop::sample::select(&NUMBERS[..]), prop::sample::select(&["1e-9", "1", "1e9"][..])), 1..5)) {
        let meadow = changed(&Scenario::preset("meadow").unwrap().scaled_to(300), &["worms.rate=1", "pointer.position=[0, 0]"]);
        let changes: Vec<_> = changes.iter().map(|(key, value)| format!("{key}={value}").parse().unwrap()).collect();
        if let Some(mut simulation) = meadow.with(&changes).ok().and_then(|scenario| Simulation::new(&gpu(), &scenario).ok()) {
            simulation.run(4).unwrap();
            prop_assert!(state_of(&simulation).boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()));
        }
    }
}
