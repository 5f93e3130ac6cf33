//! The outputs of a world with births, deaths and fields.

use murmuration::state::Checkpoint;

use super::{bytes, column, numbers, without_header};
use crate::support::*;

const FORMAT_4: &[u8] = include_bytes!("../../formats/checkpoint-4.ckpt");
const WOLVES: &str = "run wolves --count 100";

fn outputs(name: &str) -> String {
    format!(
        "--out {name}.csv --events {name}.jsonl --metrics {name}-m.csv --link 2 --trajectory {name}-t.csv --every 7 --unwrap \
         --checkpoint {name}.ckpt"
    )
}

#[test]
fn sixty_steps_and_forty_are_a_hundred() {
    let folder = Folder::new();
    folder.murmur(&format!("{WOLVES} --steps 100 {}", outputs("whole")));
    folder.murmur(&format!("{WOLVES} --steps 60 {}", outputs("first")));
    folder.murmur(&format!("run --resume first.ckpt --steps 40 {}", outputs("second")));
    assert_eq!(folder.read("second.csv"), folder.read("whole.csv"));
    assert_eq!(bytes(&folder, "second.ckpt"), bytes(&folder, "whole.ckpt"));
    assert_eq!(folder.read("first.jsonl") + &folder.read("second.jsonl"), folder.read("whole.jsonl"));
    for table in ["m.csv", "t.csv"] {
        let [first, second, whole] = ["first", "second", "whole"].map(|name| folder.read(&format!("{name}-{table}")));
        assert_eq!(first + without_header(&second), whole);
    }

    let metrics = folder.read("whole-m.csv");
    let [counts, births, deaths] = ["count", "births", "deaths"].map(|name| numbers(&metrics, name));
    assert!((0..counts.len()).all(|row| counts[row] == [100.0, 50.0][row % 2] + births[row] - deaths[row]));
    assert_eq!(counts.iter().sum::<f64>() as usize, column(&folder.read("whole-t.csv"), "parent").len());
    assert!((numbers(&metrics, "mean_grass")[0] - 0.5).abs() < 1e-3);
    assert_mentions(&folder.read("whole.jsonl"), &["BoidBorn", r#""cause":"caught""#, r#""cause":"rule""#]);

    // The measures of the trajectory are those of the run, so the dead count in neither.
    let measured = folder.murmur("measure whole-t.csv --link 2");
    for name in ["count", "flocks", "polarisation", "nearest_distance"] {
        let pairs = numbers(&measured, name).into_iter().zip(numbers(&metrics, name));
        assert!(pairs.into_iter().all(|(found, own)| (found - own).abs() < 1e-4), "{name}");
    }
}

#[test]
fn every_file_of_the_boids_has_the_living_with_their_parents_and_starts_a_run() {
    let folder = Folder::new();
    folder.murmur(&format!("{WOLVES} --steps 20 --checkpoint c.ckpt --out first.csv"));
    let first = folder.read("first.csv");
    assert!(column(&first, "parent").contains(&String::new()) && numbers(&first, "born").contains(&20.0));
    for ending in ["csv", "parquet", "xyz", "ply"] {
        folder.murmur(&format!("run c.ckpt --steps 0 --out state.{ending}"));
        let again = folder
            .murmur(&format!("run wolves --set fields.grass.cells=[9,9] --init state.{ending} --steps 0 --out -"));
        for name in ["id", "species", "x", "energy", "parent"] {
            assert_eq!(column(&again, name), column(&first, name), "{name} in {ending}");
        }
    }
    folder.murmur("run c.ckpt --steps 9 --every 3 --trajectory herd.usda");
    assert_mentions(&folder.read("herd.usda"), &["parent", "born"]);

    folder.write("large.csv", "id,species,x,y,energy\n8999999999999999999,sheep,1,1,99\n");
    let later = folder.murmur(
        "run wolves --set fields.grass.cells=[9,9] --init large.csv --set parameters.sheep_births=1 --steps 1 --out -",
    );
    assert_eq!(column(&later, "id"), ["8999999999999999999", "9000000000000000000"]);
    assert_eq!(column(&later, "parent"), ["", "8999999999999999999"]);
}

#[test]
fn a_sweep_has_the_counts_and_the_fields_of_each_run() {
    let folder = Folder::new();
    let table = folder.murmur("sweep wolves --count 100 --vary parameters.regrowth=5,60 --seeds 2 --steps 60 --burn-in 59 --every 1 --species sheep");
    let (grass, counts) = (numbers(&table, "mean_grass"), numbers(&table, "boids_mean"));
    assert!(grass.len() == 4 && grass[0].min(grass[1]) > grass[2].max(grass[3]) && counts[0] != counts[1], "{table}");
}

#[test]
fn a_run_that_dies_out_still_writes_everything() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        "world = { size = [50, 50], edges = 'exit' }\nspecies.boid = { count = 99, vision.nearest = 3 }",
    );
    folder.murmur(&format!("run mine.toml --steps 98 {}", outputs("end")));
    assert_eq!(column(&folder.read("end.csv"), "id").len(), 0);
    assert_eq!(numbers(&folder.read("end-m.csv"), "deaths").last(), Some(&99.0));
    assert_eq!(folder.read("end.jsonl").matches(r#""cause":"exit""#).count(), 99);
    folder.murmur("render end.ckpt --steps 2 --size 64x64 --out end.png");
    folder.murmur("render end.ckpt --steps 2 --out end.html");
}

#[test]
fn a_field_starts_from_a_picture_which_its_checkpoint_carries() {
    let (folder, mut png) = (Folder::new(), Vec::new());
    let mut picture = crate::pictures::picture(&run(&scenario("world.size = [9, 9]\nspecies.boid.count = 1"), 0), 2, 2);
    picture.pixels = vec![[255; 4], [0, 0, 0, 255], [128, 128, 128, 255], [255, 255, 255, 0]];
    picture.write_png(&mut png).unwrap();
    folder.write("light.png", png);
    folder.write(
        "mine.toml",
        "world.size = [9, 9]\nspecies.boid.count = 1\nfields.light = { cells = [2, 2], start.file = 'light.png' }",
    );
    folder.murmur("run mine.toml --steps 1 --checkpoint c.ckpt");
    let checkpoint = Checkpoint::read(&bytes(&folder, "c.ckpt")[..], "c").unwrap();
    let expected = [1.0, 0.0, 128.0 / 255.0, 0.0];
    assert!(checkpoint.state.fields["light"].iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-3));
    assert!(checkpoint.scenario.files.names().eq(["light.png"]));
}

#[test]
fn a_stored_checkpoint_of_format_4_opens_whole() {
    let folder = Folder::new();
    folder.write("c.ckpt", FORMAT_4);
    assert_eq!(folder.murmur("run c.ckpt --steps 0 --out -"), include_str!("../../formats/checkpoint-4.csv"));
    let (checkpoint, mut again) = (Checkpoint::read(FORMAT_4, "c").unwrap(), Vec::new());
    checkpoint.write(&mut again).unwrap();
    assert!(Checkpoint::read(&again[..], "c").unwrap().state == checkpoint.state);
    assert_eq!((checkpoint.state.fields["grass"].len(), checkpoint.state.turnover.len()), (51 * 51, 2));
}

const PASSING: &str =
    "world.size = [10, 10]\nfields.heat.cells = [4, 4]\nspecies.boid = { count = 0, arrivals = 1, lifespan = 5 }";

#[test]
fn ages_last_through_another_dt_and_through_state_files() {
    let folder = Folder::new();
    folder.write("mine.toml", PASSING);
    let ids = |call: &str| numbers(&folder.murmur(&format!("run {call} --out -")), "id");
    folder.murmur("run mine.toml --steps 100 --checkpoint c.ckpt --out first.csv");
    assert_eq!(ids("c.ckpt --set dt=2 --steps 1"), [97.0, 98.0, 99.0, 100.0, 101.0]);
    assert_eq!(ids("c.ckpt --set dt=0.5 --steps 2"), [96.0, 97.0, 98.0, 99.0, 100.0]);
    folder.murmur("run mine.toml --init first.csv --steps 2 --out second.csv");
    assert_eq!(numbers(&folder.read("second.csv"), "born"), [0.0, 0.0, 0.0, 1.0, 2.0]);
    assert_eq!(ids("mine.toml --init second.csv --steps 3")[..2], [100.0, 101.0]);
    let warnings = folder.messages(0, "run c.ckpt --set fields.heat.cells=[2,8] --steps 1");
    assert_mentions(&warnings, &["fields.heat.cells", "starts afresh"]);

    let mut simulation = run(&scenario(PASSING), 100);
    simulation.set_scenario(&changed(&scenario(PASSING), &["dt=2"])).unwrap();
    simulation.run(1).unwrap();
    assert_eq!(state_of(&simulation).boids[0].id, 97);
}

#[test]
fn a_child_is_born_in_its_parents_lap_and_outside_obstacles() {
    let rule = doing("if me.age == 6.0 { die(); breed(*next, me.position + 3.0 * me.velocity, me.velocity); }");
    let start =
        "start.line = { position = [0.5, 5], position_step = [0, 0], velocity = [1, 0], velocity_step = [0, 0] }";
    let (folder, line) = (Folder::new(), format!("world.size = [10, 10]\n[species.boid]\ncount = 1\n{start}\n{rule}"));
    folder.write("mine.toml", &line);
    let unwrapped = numbers(&folder.murmur("run mine.toml --steps 70 --every 7 --unwrap --trajectory -"), "x");
    assert_eq!(unwrapped, Vec::from_iter((0..=10).map(|generation| 0.5 + 9.0 * f64::from(generation))));

    let rock = ["obstacles=[{ shape = 'ball', centre = [9.3, 5.1], radius = 0.5 }]", "species.boid.avoid.weight=0"];
    let child = state_of(&run(&changed(&scenario(&line), &rock), 7)).boids[0];
    assert!(child.id == 1 && (0.5..0.51).contains(&child.position.distance([9.3, 5.1, 0.0].into())), "{child:?}");
}

#[test]
fn a_replay_says_when_a_population_outgrows_it() {
    let folder = Folder::new();
    folder.write("mine.toml", PASSING);
    assert!(!folder.messages(0, "render mine.toml --steps 3 --out few.html").contains("warning"));
    let warnings = folder.messages(0, "render mine.toml --set species.boid.arrivals=15000 --steps 3 --out many.html");
    assert_mentions(&warnings, &["45,000 boids, of which it shows 32,768"]);
}
