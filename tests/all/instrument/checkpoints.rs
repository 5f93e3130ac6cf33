//! Saving, resuming, and what the reader makes of damage.

use murmuration::state::Checkpoint;
use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::support::*;

const FORMAT_1: &[u8] = include_bytes!("../../formats/checkpoint-1.ckpt");
const FORMAT_2: &[u8] = include_bytes!("../../formats/checkpoint-2.ckpt");
const FORMAT_3: &[u8] = include_bytes!("../../formats/checkpoint-3.ckpt");

fn outputs(name: &str) -> String {
    format!(
        "--out {name}.csv --events {name}.jsonl --metrics {name}-m.csv --trajectory {name}-t.csv --every 7 --unwrap \
         --checkpoint {name}.ckpt"
    )
}

#[test]
fn sixty_steps_and_forty_are_a_hundred() {
    let folder = busy_folder();
    folder.murmur(&format!("run busy.toml --steps 100 {}", outputs("whole")));
    folder.murmur(&format!("run busy.toml --steps 60 {}", outputs("first")));
    folder.murmur(&format!("run --resume first.ckpt --steps 40 {}", outputs("second")));

    assert_eq!(folder.read("second.csv"), folder.read("whole.csv"));
    assert_eq!(bytes(&folder, "second.ckpt"), bytes(&folder, "whole.ckpt"));
    assert_mentions(&folder.read("second.jsonl"), &["WormPopsHisHeadUp", "WormHid", "WormEaten", "BoidCaught"]);
    assert_eq!(folder.read("first.jsonl") + &folder.read("second.jsonl"), folder.read("whole.jsonl"));
    for table in ["m.csv", "t.csv"] {
        let [first, second, whole] = ["first", "second", "whole"].map(|name| folder.read(&format!("{name}-{table}")));
        assert_eq!(first + without_header(&second), whole);
    }
    let account = provenance(&folder, "second.csv");
    assert_eq!([&account["first_step"], &account["last_step"]], [60, 100]);
}

#[test]
fn a_resumed_run_takes_changes_or_says_why_not() {
    let folder = busy_folder();
    folder.murmur("run busy.toml --seed 4 --steps 5 --checkpoint c");
    let resumed = |more: &str| folder.murmur(&format!("run --resume c --steps 3 --out - {more}"));
    assert_eq!(resumed("busy.toml --seed 4"), resumed(""));
    assert_ne!(resumed("--seed 5"), resumed(""));
    assert_ne!(resumed("--set species.boid.noise=90"), resumed(""));
    for (more, cause) in [
        ("busy.toml", "other settings"),
        ("--count 7", "counts"),
        ("--set species.hawk.count=1", "counts"),
        ("--set world.size=[9,9]", "world.size"),
    ] {
        assert_mentions(&folder.messages(2, &format!("run --resume c --steps 3 {more}")), &[cause]);
    }
    assert_mentions(&folder.messages(2, "run --resume busy.toml --steps 1"), &["busy.toml", "not a checkpoint"]);
    assert_mentions(&folder.messages(2, "run --resume missing --steps 1"), &["can't read missing"]);
}

#[test]
fn beside_a_retuned_preset_the_checkpoints_own_scenario_counts() {
    let folder = Folder::new();
    let call = "meadow --count 300 --set worms.rate=400 --steps 3";
    // As an earlier version of the preset would have run.
    folder.murmur(&format!("run {call} --set species.boid.noise=30 --checkpoint c"));
    assert_mentions(
        &folder.messages(0, &format!("run {call} --resume c --out a.csv")),
        &["c: its own scenario counts"],
    );
    assert_eq!(folder.read("a.csv"), folder.murmur("run c --steps 3 --out -"));
    folder.murmur("run vicsek --steps 1 --checkpoint c");
    assert_mentions(&folder.messages(2, "run mill --resume c --steps 3"), &["other settings"]);
}

#[test]
fn only_an_earlier_release_may_have_scaled_a_file_otherwise() {
    let (folder, mut mine) = (Folder::new(), Checkpoint::read(FORMAT_2, "old").unwrap().scenario);
    mine.world.centre_pull += 0.01;
    folder.write("mine.toml", mine.to_toml());
    folder.write("old", FORMAT_2);
    folder.murmur("run old --steps 0 --checkpoint new");
    let call = "run mine.toml --count 50 --steps 1 --resume";
    assert_mentions(&folder.messages(0, &format!("{call} old")), &["its own scenario counts"]);
    assert_mentions(&folder.messages(2, &format!("{call} new")), &["other settings"]);
}

#[test]
fn the_clock_and_the_randomness_go_on_past_24_and_32_bits() {
    let (folder, scenario) = (Folder::new(), scenario(BUSY));
    let mut ends = Vec::new();
    for edge in [1_u64 << 24, 1 << 32] {
        let mut state = murmuration::State::start(&scenario);
        state.step = edge - 10;
        Checkpoint::new(scenario.clone(), state).write(std::fs::File::create(folder.path("c")).unwrap()).unwrap();
        ends.push(folder.murmur("run --resume c --steps 40 --out - --metrics m.csv --events e.jsonl"));

        let expected: Vec<f64> = (edge - 9..=edge + 30).flat_map(|step| [step as f64; 2]).collect();
        assert_eq!(numbers(&folder.read("m.csv"), "step"), expected);
        assert_eq!(numbers(&folder.read("m.csv"), "time"), expected);
        let events = folder.read("e.jsonl");
        assert_eq!(events.matches("WormPopsHisHeadUp").count(), 28);
        let t =
            |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["event_contents"]["t"].as_u64().unwrap();
        assert!(events.lines().all(|line| (edge - 10..=edge + 30).contains(&t(line))));
    }
    assert_ne!(ends[0], ends[1]);
}

#[test]
fn neighbouring_steps_past_24_bits_have_noise_of_their_own() {
    let scenario = changed(&murmuration::Scenario::preset("vicsek").unwrap(), &["species.boid.count=5"]);
    let after_step = |step| {
        let mut state = murmuration::State::start(&scenario);
        state.step = step;
        state_of(&run_from(&scenario, &state, 1)).boids
    };
    assert_ne!(after_step(1 << 24), after_step((1 << 24) + 1));
    assert_ne!(after_step(1 << 32), after_step(0));
}

#[test]
fn every_format_still_reads() {
    let first = Checkpoint::read(FORMAT_1, "format 1").unwrap();
    let Checkpoint { scenario, state, laps, .. } = &first;
    assert_eq!(scenario.seed.to_string(), "Reynolds");
    assert_eq!((state.step, state.worms.len(), state.unplanned_worms, state.worms_eaten), (120, 17, 24, 3));
    assert!(state.boids.iter().any(|boid| boid.target.is_some()));
    assert_eq!(Checkpoint::read(FORMAT_2, "format 2").unwrap(), first);
    let mut rewritten = Vec::new();
    first.write(&mut rewritten).unwrap();
    let again = Checkpoint::read(&rewritten[..], "c").unwrap();
    assert_eq!((rewritten[8], &again.state, &again.laps, laps.len()), (3, state, laps, state.boids.len()));

    let folder = Folder::new();
    let unwrapped = [FORMAT_1, FORMAT_2].map(|file| {
        folder.write("c", file);
        assert_eq!(folder.murmur("run --resume c --steps 0 --out -"), include_str!("../../formats/checkpoint-1.csv"));
        folder.murmur("run --resume c --steps 1 --unwrap --trajectory -")
    });
    assert_eq!(unwrapped[0], unwrapped[1]);
    assert_ne!(unwrapped[0], folder.murmur("run --resume c --steps 1 --trajectory -"), "the laps are lost");

    let with_file = Checkpoint::read(FORMAT_3, "c").unwrap();
    assert_eq!(with_file.state, Checkpoint::read(FORMAT_2, "c").unwrap().state);
    assert_eq!(with_file.scenario.files.names().collect::<Vec<_>>(), ["wedge.svg"]);
}

#[test]
fn columns_are_found_by_name_and_an_unknown_one_is_not_dropped() {
    let with_columns = |old: &str, new: &str| {
        let at = FORMAT_2.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
        let body = [&FORMAT_2[..at], new.as_bytes(), &FORMAT_2[at + new.len()..FORMAT_2.len() - 4]].concat();
        Checkpoint::read([&body[..], &crc32fast::hash(&body).to_le_bytes()].concat().as_slice(), "c")
    };
    let boids = Checkpoint::read(FORMAT_2, "c").unwrap().state.boids;
    let swapped = with_columns("neighbours:u32 fed:u32", "fed:u32 neighbours:u32").unwrap().state.boids;
    assert!(
        swapped != boids && swapped.iter().zip(&boids).all(|(a, b)| (a.fed, a.neighbours) == (b.neighbours, b.fed))
    );
    for (old, new, cause) in
        [("fed:u32", "age:u32", "`age:u32`"), ("fed:u32", "fed:f32", "newer"), ("velocity:", "position:", "twice")]
    {
        assert_mentions(&with_columns(old, new).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_checkpoint_reads_back_and_is_known_by_its_start() {
    let simulation = run(&scenario(BUSY), 30);
    let saved = Checkpoint::new(simulation.scenario().clone(), state_of(&simulation));
    let mut file = Vec::new();
    saved.write(&mut file).unwrap();
    assert_eq!(Checkpoint::read(file.as_slice(), "saved").unwrap(), saved);
    assert!(Checkpoint::is_checkpoint(&file[..8]) && !Checkpoint::is_checkpoint(BUSY.as_bytes()));
}

#[test]
fn damage_is_named() {
    let with = |at: usize, patch: &[u8]| [&FORMAT_1[..at], patch, &FORMAT_1[at + patch.len()..]].concat();
    let folder = Folder::new();
    for (file, cause) in [
        (FORMAT_1[..FORMAT_1.len() - 1].to_vec(), "ends early"),
        ([FORMAT_1, b"\n"].concat(), "past its end"),
        (with(2000, b"!!"), "checksum"),
        (with(8, &[5]), "format 5"),
        (with(16, &[0xff; 4]), "beyond any run"),
        (with(20, &[0xff, 0xff, 0xff, 0x0f]), "ends early"),
        (Vec::new(), "not a checkpoint"),
    ] {
        folder.write("c", file);
        assert_mentions(&folder.messages(2, "run --resume c --steps 1"), &["c: ", cause]);
    }
}

/// Each edit replaces a few bytes by a few others.
fn mangled() -> impl Strategy<Value = Vec<u8>> {
    let edit =
        (any::<Index>(), prop_oneof![Just(64), Just(usize::MAX)], vec(any::<u8>(), 0..5), 0..5_usize, any::<bool>());
    (prop_oneof![Just(FORMAT_1), Just(FORMAT_2)], vec(edit, 1..4)).prop_map(|(file, edits)| {
        let mut file = file.to_vec();
        for (at, within, new, removed, keeps_length) in edits {
            let at = at.index(within.min(file.len()));
            let end = (at + if keeps_length { new.len() } else { removed }).min(file.len());
            file.splice(at..end, new);
        }
        file
    })
}

proptest! {
    #![proptest_config(seeded(1, 2000))]

    #[test]
    fn any_damage_is_refused(file in mangled()) {
        prop_assert_eq!(Checkpoint::read(file.as_slice(), "mangled").is_ok(), [FORMAT_1, FORMAT_2].contains(&&file[..]));
    }
}

/// As if a faulty program had written it.
#[test]
fn nonsense_under_a_right_checksum_is_refused_or_steps() {
    some_of_each(1, 600, mangled(), |mut file| {
        let (body, checksum) = file.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        let Checkpoint { scenario, state, .. } = Checkpoint::read(file.as_slice(), "mangled").ok()?;
        let mut simulation = murmuration::Simulation::from_state(&gpu(), &scenario, &state).ok()?;
        simulation.run(1).unwrap();
        assert!(state_of(&simulation).boids.iter().all(|boid| (boid.position + boid.velocity).is_finite()));
        (file != FORMAT_1 && file != FORMAT_2).then_some(())
    });
}
