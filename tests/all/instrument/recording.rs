//! What `murmur run` writes as it goes. Other programs read the formats in `tests/python`.

use super::*;
use crate::support::*;

#[test]
fn outputs_never_change_the_run() {
    let folder = busy_folder();
    let plain = folder.murmur("run busy.toml --steps 1000 --out -");
    let watched = folder.murmur(
        "run busy.toml --steps 1000 --out - --events e.jsonl --metrics m.csv --trajectory t.parquet --every 37 --unwrap \
         --checkpoint c --checkpoint-every 300",
    );
    assert_eq!(plain, watched);
}

#[test]
fn metrics_count_the_events() {
    let folder = busy_folder();
    let table = folder.murmur("run busy.toml --steps 60 --every 20 --metrics - --events e.jsonl");
    assert!(table.starts_with("step,time,species,count,polarisation,milling,mean_speed,mean_neighbours,sampled,"));
    assert_eq!(column(&table, "step"), ["0", "0", "20", "20", "40", "40", "60", "60"]);
    for (name, event) in [("worms_eaten", "WormEaten"), ("catches", "BoidCaught")] {
        let events = folder.read("e.jsonl").matches(event).count();
        assert!(events > 0);
        assert_eq!(column(&table, name)[7], events.to_string());
    }
}

#[test]
fn an_empty_world_has_counts_and_no_other_values() {
    let table = Folder::new().murmur("run vicsek --count 0 --steps 1 --metrics - --trajectory t.xyz --unwrap");
    assert_eq!(without_header(&table), "0,0,boid,0,,,,,0,,0,0\n1,1,boid,0,,,,,0,,0,0\n");
}

#[test]
fn the_nearest_is_of_the_own_species_across_the_seam_and_however_far() {
    let folder = busy_folder();
    folder.write("s.csv", "id,species,x,y\n3,boid,1,9\n70,hawk,1,10\n900,boid,198,9\n");
    let nearest = |edges: &str| {
        let call = format!("run busy.toml --init s.csv --set world.edges={edges} --steps 0 --metrics -");
        column(&folder.murmur(&call), "nearest_distance").join(",")
    };
    assert_eq!([nearest("wrap"), nearest("bounce")], ["3,", "197,"]);
}

#[test]
fn a_clump_is_measured_exactly_whatever_the_budget() {
    let folder = Folder::new();
    folder.write("s.csv", "x,y\n".to_owned() + &"5,5\n".repeat(5000));
    for budget in ["", "--set neighbour_budget=2048"] {
        let messages = folder.messages(0, &format!("run vicsek --init s.csv --steps 0 --metrics m.csv {budget}"));
        assert!(!messages.contains("is an estimate"), "{messages}");
        assert_eq!(numbers(&folder.read("m.csv"), "nearest_distance"), [0.0]);
    }
}

#[test]
fn unwrapped_positions_count_every_lap_between_frames() {
    let folder = Folder::new();
    folder.write("free.toml", "dt = 0.5\nworld.size = [10, 8]\nspecies.boid.count = 0");
    folder.write("s.csv", "id,x,y,vx,vy\n2,1,1,3,-1\n5,9,7,-50,14\n");
    let table =
        folder.murmur("run free.toml --init s.csv --steps 100 --every 50 --unwrap --trajectory - --out end.csv");
    assert_eq!(numbers(&table, "x"), [1.0, 9.0, 76.0, -1241.0, 151.0, -2491.0]);
    assert_eq!(numbers(&table, "y"), [1.0, 7.0, -24.0, 357.0, -49.0, 707.0]);
    assert_eq!(numbers(&folder.read("end.csv"), "x"), [1.0, 9.0]);
}

#[test]
fn each_output_says_what_made_it_and_that_makes_it_again() {
    let folder = Folder::new();
    folder.murmur(
        "run vicsek --count 30 --seed =word --set species.boid.noise=9 --steps 4 --out s.csv --events e.jsonl \
         --metrics m.csv --trajectory f%d.ply --checkpoint c",
    );
    let account = provenance(&folder, "s.csv");
    for output in ["e.jsonl", "m.csv", "f%d.ply", "c"] {
        assert_eq!(provenance(&folder, output), account);
    }
    assert_eq!([&account["seed"], &account["version"]], ["=word", env!("CARGO_PKG_VERSION")]);
    assert_mentions(&folder.murmur("adapters"), &[account["adapter"].as_str().unwrap()]);
    assert_ne!(account["driver"], "");
    folder.write("again.toml", account["scenario"].as_str().unwrap());
    assert_eq!(folder.murmur("run again.toml --steps 4 --out -"), folder.read("s.csv"));
}

#[test]
fn a_wrong_call_is_refused_and_leaves_nothing() {
    let folder = Folder::new();
    for (more, cause) in [
        ("--trajectory t.txt", ".parquet"),
        ("--trajectory t.ply", "%05d"),
        ("--trajectory t%99999d.ply", "%05d"),
        ("--trajectory nowhere/t%d.ply", "nowhere"),
        ("--checkpoint nowhere/c", "nowhere"),
        ("--checkpoint - --checkpoint-every 2", "to be a file"),
        ("--checkpoint m.csv", "two outputs"),
        ("--every 0", "--every"),
        ("--unwrap", "--trajectory"),
    ] {
        assert_mentions(&folder.messages(2, &format!("run vicsek --steps 1 --metrics m.csv {more}")), &[cause]);
        assert_eq!(names(&folder), [""; 0], "{more}");
    }
}
