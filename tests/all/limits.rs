//! Text at a limit is read whole, and text past one is refused by name and not cut.

use std::path::Path;

use murmuration::{Scenario, State, scenario::MAX_OBSTACLES, state::Recording};

use crate::support::{assert_mentions, scenario};

const SMALL: &str = "world.size = [100, 100]\nspecies.boid.count = 1\n";

fn read_state(text: &str) -> Result<State, String> {
    let read = State::read_csv_with(&scenario(SMALL), text.as_bytes(), "flock.csv", &Default::default());
    read.map(|(state, _)| state).map_err(|error| error.to_string())
}

#[test]
fn a_long_scenario_is_not_cut_in_any_encoding() {
    let read = |bytes: &[u8]| Scenario::from_toml(&Scenario::read_text(bytes).unwrap(), "mine");
    let padded = |length: usize| format!("\u{feff}#{}\n{SMALL}", " ".repeat(length - SMALL.len() - 2));
    assert_eq!(read(padded(16 << 20).as_bytes()), Ok(scenario(SMALL)));
    assert_mentions(&read(padded((16 << 20) + 1).as_bytes()).unwrap_err().problem, &["at most 16 MiB"]);
    let utf16: Vec<u8> = padded(9 << 20).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf16), Ok(scenario(SMALL)));
}

#[test]
fn too_many_species_are_refused_before_each_is_looked_at() {
    let species: String = (0..9).map(|index| format!("species.s{index}.count = 'some'\n")).collect();
    assert_mentions(&Scenario::from_toml(&format!("{SMALL}{species}"), "mine").unwrap_err().problem, &["found 10"]);
}

#[test]
fn a_header_that_starts_within_64_kib_is_read_whole() {
    const TABLE: &str = "x,y,vx,vy,id\n1,2,3,4,7\n";
    for above in [65_525, 65_530, 65_536] {
        assert_eq!(read_state(&("\n".repeat(above) + TABLE)), Ok(read_state(TABLE).unwrap()), "{above}");
    }
    assert_mentions(&read_state(&("\n".repeat(65_537) + TABLE)).unwrap_err(), &["its first 64 KiB"]);

    let names: Vec<_> = (0..8000).map(|id| format!("x{id},y{id}")).collect();
    let wide = format!("{}\n{}\n", names.join(","), ["1,2"; 8000].join(","));
    let (recording, _) =
        Recording::read_files([(wide.as_bytes(), Path::new("wide.csv"))], &Default::default()).unwrap();
    assert_eq!(recording.counts()[0], 8000);
}

#[test]
fn a_line_of_a_table_has_at_most_1_mib() {
    for rows_above in [0, 20_000] {
        let table =
            |length: usize| format!("x,y,note\n{}1,2,{}\n3,4,\n", "0,0,\n".repeat(rows_above), "n".repeat(length - 4));
        assert_eq!(read_state(&table(1 << 20)).unwrap().boids.len(), rows_above + 2);
        assert_mentions(&read_state(&table((1 << 20) + 1)).unwrap_err(), &["longer than 1 MiB"]);
    }
}

#[test]
fn a_scenario_has_room_for_the_most_obstacles_and_not_for_a_heap_of_tables() {
    let ball = "[[obstacles]]\nshape = 'capsule'\nfrom = [1.5, 1.5, 1.5]\nto = [2.5, 2.5, 2.5]\nradius = 0.5\n";
    let full = format!("world.size = [9, 9, 9]\nspecies.boid.count = 1\n{}", ball.repeat(MAX_OBSTACLES));
    assert_eq!(scenario(&full).obstacles.len(), MAX_OBSTACLES);
    for item in ["{a.a.a=1},", "{},", "[[[[1]]]],", "1,"] {
        let heap = format!("{SMALL}notes = [{}]", item.repeat((4 << 20) / item.len()));
        assert_mentions(&Scenario::from_toml(&heap, "mine").unwrap_err().problem, &["at most 150000 tables"]);
    }
}
