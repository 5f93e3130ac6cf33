//! Readers meet damaged input with an error or a valid result, never a panic.

use murmuration::{Scenario, Simulation, State, scenario::Preset};
use proptest::{prelude::*, sample::Index};

use crate::support::{changed, gpu, seeded, some_of_each, state_of};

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

#[test]
fn scenarios() {
    some_of_each(9, 1500, (prop::sample::select(Preset::ALL), edits()), |(preset, edits)| {
        let text = Scenario::read_text(&mangle(preset.text.as_bytes(), &edits)[..]).unwrap();
        let read = Scenario::from_toml(&text, "mangled");
        match &read {
            Ok(scenario) => assert_eq!(Scenario::from_toml(&scenario.to_toml(), "again"), read),
            Err(error) => assert!(error.to_string().starts_with("mangled") && !error.problem.is_empty()),
        }
        read.ok().map(drop)
    });
}

#[test]
fn state_files() {
    let text = b"id,species,x,y,vx,vy,neighbours,fed\n0,boid,1.5,2,3,4,5,6\n1,boid,7,8.25,9,10,11,12\n";
    let mill = Scenario::preset("mill").unwrap();
    some_of_each(9, 1500, edits(), |edits| {
        let state = State::read_csv(&mill, &mangle(text, &edits)[..], "mangled").ok()?;
        assert!(state.boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()), "{edits:?}");
        Some(())
    });
}

proptest! {
    #![proptest_config(seeded(9, 1500))]

    /// A link has a checksum, so nearly all damage is refused.
    #[test]
    fn links(edits in edits()) {
        let scenario = Scenario::preset("mill").unwrap();
        let link = scenario.to_link("").unwrap();
        prop_assert_eq!(Scenario::from_link(&link), Ok(scenario.clone()));
        let link = mangle(link.as_bytes(), &edits);
        prop_assert!(Scenario::from_link(&String::from_utf8_lossy(&link)).ok().is_none_or(|read| read == scenario));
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

#[test]
fn extreme_but_valid_numbers_run_or_are_refused() {
    let meadow =
        changed(&Scenario::preset("meadow").unwrap().scaled_to(300), &["worms.rate=1", "pointer.position=[0, 0]"]);
    let change = (prop::sample::select(&NUMBERS[..]), prop::sample::select(&["1e-9", "1", "1e9"][..]));
    some_of_each(9, 40, prop::collection::vec(change, 1..5), |changes| {
        let changes: Vec<_> = changes.iter().map(|(key, value)| format!("{key}={value}").parse().unwrap()).collect();
        let mut simulation = Simulation::new(&gpu(), &meadow.with(&changes).ok()?).ok()?;
        simulation.run(4).unwrap();
        let boids = state_of(&simulation).boids;
        assert!(boids.iter().all(|boid| boid.position.is_finite() && boid.velocity.is_finite()), "{changes:?}");
        Some(())
    });
}
