//! What the two websockets say.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::tools::{Server, kind, next_frame, next_json, number, rows};
use crate::support::{Folder, project_path};

/// Field names and nesting, without the values.
fn outline(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), outline(value))).collect(),
        Value::Array(items) => items.iter().map(outline).collect(),
        Value::Number(_) => json!(0),
        Value::String(_) => json!(""),
        other => other.clone(),
    }
}

fn messages_up_to(server: &Server, step: u64) -> Vec<Value> {
    let mut client = server.connect("/");
    std::iter::repeat_with(|| next_json(&mut client)).take_while(|message| number(message, "t") <= step).collect()
}

#[test]
fn messages_have_the_form_of_hades_and_the_run_s_own_numbers() {
    let folder = Folder::new();
    let messages = messages_up_to(&Server::start(&folder, "worms --set steps_per_second=120"), 150);
    for line in std::fs::read_to_string(project_path("tests/cases/hades-stream.jsonl")).unwrap().lines() {
        let theirs: Value = serde_json::from_str(line).unwrap();
        let ours = messages.iter().find(|message| kind(message) == kind(&theirs)).expect(line);
        assert_eq!(outline(ours), outline(&theirs));
        for process in ["source_process", "target_process"] {
            assert_eq!(ours[process]["process_name"], theirs[process]["process_name"]);
        }
        assert_eq!(ours["causing_event"]["event_type"], theirs["causing_event"]["event_type"]);
    }
    assert_eq!(
        (kind(&messages[0]), kind(&messages[1]), number(&messages[1], "t")),
        ("SimulationStarted", "BoidMoved", 0)
    );
    assert!(messages.is_sorted_by_key(|message| number(message, "t")));

    let last = messages.iter().rfind(|message| kind(message) == "BoidMoved").unwrap();
    let state = rows(&folder.murmur(&format!("run worms --steps {} --out -", number(last, "t"))));
    let movement = &last["event"]["event_contents"]["movement"];
    let [position, velocity]: [Vec<f32>; 2] =
        ["position", "velocity"].map(|name| serde_json::from_value(movement[name].clone()).unwrap());
    assert_eq!([position, velocity].concat(), state[number(last, "boid_id") as usize][2..6]);
}

#[test]
fn every_event_arrives_and_only_followed_boids_eat() {
    let (folder, flock) = (Folder::new(), "worms --set worms.rate=2 --set steps_per_second=500");
    let messages = messages_up_to(&Server::start(&folder, &format!("{flock} --follow 20")), 200);
    let mut seen = HashSet::new();
    for message in &messages {
        match kind(message) {
            "BoidMoved" => drop(seen.insert(number(message, "boid_id"))),
            "WormEaten" => assert!(seen.contains(&number(message, "boid_id"))),
            _ => {}
        }
    }
    assert_eq!(seen, (0..20).collect());

    let events = folder.murmur(&format!("run {flock} --steps 201 --events -"));
    let events = events.lines().map(|line| json!({ "event": serde_json::from_str::<Value>(line).unwrap() }));
    let mut has_unfollowed_eater = false;
    let as_streamed = |message: Value| {
        let is_hidden = kind(&message) == "WormEaten" && number(&message, "boid_id") >= 20;
        has_unfollowed_eater |= is_hidden;
        let kind = if is_hidden { "WormHid" } else { kind(&message) };
        (kind.to_owned(), number(&message, "t"), number(&message, "worm_id"))
    };
    let expected: Vec<_> = events.filter(|message| number(message, "t") < 200).map(as_streamed).collect();
    let heard = messages.iter().filter(|message| {
        kind(message).starts_with("Worm")
            && message["target_process"]["process_name"] == "Boid"
            && number(message, "t") < 200
    });
    let heard: Vec<_> =
        heard.map(|message| (kind(message).to_owned(), number(message, "t"), number(message, "worm_id"))).collect();
    assert_eq!(heard, expected);
    assert!(has_unfollowed_eater && heard.iter().any(|(kind, ..)| kind == "WormEaten"));
}

#[test]
fn the_compact_stream_holds_the_whole_flock_and_true_counts() {
    let (folder, flock) = (Folder::new(), "worms --count 300 --set steps_per_second=500");
    let server = Server::start(&folder, &format!("{flock} --follow 0"));
    let mut client = server.connect("/flock/v1");
    let header = next_json(&mut client);
    assert_eq!((&header["version"], &header["species"][0]["shown"]), (&json!(1), &json!(300)));
    let (status, words) = std::iter::repeat_with(|| next_frame(&mut client))
        .find(|(status, _)| status["step"].as_u64() > Some(60))
        .unwrap();
    drop(server);

    let step = status["step"].as_u64().unwrap();
    let state = rows(&folder.murmur(&format!("run {flock} --steps {step} --out - --events events.jsonl")));
    let unit = header["span"][0].as_f64().unwrap() as f32 / 65536.0;
    for (record, boid) in words.chunks(4).zip(&state) {
        assert!((0..2).all(|axis| (f32::from(record[axis]) * unit - boid[2 + axis]).abs() < 1.1 * unit));
        let bearing = f32::from(record[2]) / 65536.0 * std::f32::consts::TAU;
        assert!((bearing - boid[5].atan2(boid[4])).cos() > 0.9999);
        assert_eq!(record[3], u16::from(boid[7] > 0.0));
    }
    let count = |event| {
        status["flows"].as_array().unwrap().iter().rfind(|flow| flow["event"] == event).unwrap()["count"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(count("BoidMoved"), 300 * step);
    assert_eq!(count("WormEaten"), folder.read("events.jsonl").matches("WormEaten").count() as u64);
    assert_eq!(words.len() as u64, 4 * 300 + 2 * status["worms"].as_u64().unwrap());
}

#[test]
fn a_sample_is_even_by_id_and_keeps_a_lone_hunter() {
    let folder = Folder::new();
    let scenario = "world = { size = [100, 100, 100], edges = 'open' }\nspecies = { boid.count = 1, hawk.count = 1 }";
    folder.write("still.toml", scenario);
    // Ids have gaps, and the first boid is far out of range.
    let x = |rank| if rank == 0 { 9000 } else { rank };
    let boids: String = (0..100).map(|rank| format!("{},boid,{},5,7,0,0,0\n", 3 * rank + 1, x(rank))).collect();
    folder.write("still.csv", format!("id,species,x,y,z,vx,vy,vz\n0,hawk,33,5,60,0,0,0\n{boids}"));
    let server = Server::start(&folder, "still.toml --init still.csv --show 11");
    let mut client = server.connect("/flock/v1");
    let header = next_json(&mut client);
    let place = |word: u16| {
        (header["low"][0].as_f64().unwrap() + f64::from(word) / 65536.0 * header["span"][0].as_f64().unwrap()).round()
    };
    let (_, words) = next_frame(&mut client);
    assert_eq!(words[3], 2, "the first should be marked as out of range");
    let places: Vec<_> = words.chunks(6).skip(1).map(|record| (place(record[0]), place(record[4]))).collect();
    let expected: Vec<_> = (1..10).map(|tenth| (f64::from(10 * tenth), 7.0)).chain([(33.0, 60.0)]).collect();
    assert_eq!(places, expected);
}

#[test]
fn a_resumed_run_is_served_with_the_worms_that_are_out() {
    let folder = Folder::new();
    folder.murmur("run worms --steps 60 --checkpoint c");
    let saved =
        murmuration::state::Checkpoint::read(std::fs::File::open(folder.path("c")).unwrap(), "c").unwrap().state;
    let messages = messages_up_to(&Server::start(&folder, "--resume c"), 62);
    let is_old_worm = |message: &&Value| kind(message) == "WormPopsHisHeadUp" && number(message, "t") < 60;
    let heard: HashSet<u64> = messages.iter().filter(is_old_worm).map(|message| number(message, "worm_id")).collect();
    assert!(!heard.is_empty() && heard == saved.worms.iter().map(|worm| worm.id).collect());
    assert_eq!(
        messages.iter().find(|message| kind(message) == "BoidMoved").map(|message| number(message, "t")),
        Some(60)
    );
}

/// Whether `now` has all that `stored` has. It may have gained fields.
fn keeps(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, value)| keeps(&now[name], value)),
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len() && now.iter().zip(stored).all(|(now, stored)| keeps(now, stored))
        }
        _ => now == stored,
    }
}

#[test]
fn the_compact_stream_is_still_that_of_version_1() {
    let stored = |name: &str| std::fs::read(project_path(&format!("tests/formats/{name}"))).unwrap();
    let folder = Folder::new();
    folder.write("checkpoint-2.ckpt", stored("checkpoint-2.ckpt"));
    let server = Server::start(&folder, "checkpoint-2.ckpt --set steps_per_second=0.001");
    let mut client = server.connect("/flock/v1");
    let (header, (mut status, words)) = (next_json(&mut client), next_frame(&mut client));

    let messages = String::from_utf8(stored("stream-1.jsonl")).unwrap();
    let messages: Vec<Value> = messages.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(status["seconds"].is_number());
    status["seconds"] = messages[1]["seconds"].clone();
    assert!(keeps(&header, &messages[0]) && keeps(&status, &messages[1]), "{header}\n{status}");
    // Adapters differ a little in a place and more in an angle, but a colour is exact.
    let expected: Vec<u16> = bytemuck::pod_collect_to_vec(&stored("stream-1.bin"));
    assert_eq!(words.len(), expected.len());
    for (index, (word, expected)) in words.iter().zip(expected).enumerate() {
        let leeway = if index < 4 * 50 { [1, 1, 16, 0][index % 4] } else { 1 };
        assert!(word.wrapping_sub(expected).cast_signed().unsigned_abs() <= leeway, "word {index}");
    }
}
