//! Ctrl-C, kills, a full disk, a closed pipe and very long runs.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Child, Stdio},
};

use murmuration::state::Checkpoint;

use super::*;
use crate::{running::Running, support::*};

const ENDLESS: &str = "run busy.toml --steps 1000000000";
const SWEEP: &str = "sweep vicsek --count 20 --seeds 5 --steps 600 --every 300";

/// Starts the program, and returns once it has printed `mark` to either of its streams.
fn started(folder: &Folder, arguments: &str, mark: &str) -> (Child, impl Read + use<>) {
    let (reader, writer) = std::io::pipe().unwrap();
    let child = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let mut reader = BufReader::new(reader);
    assert!((&mut reader).lines().any(|line| line.unwrap().starts_with(mark)), "it ended before `{mark}`");
    (child, reader)
}

/// Gives the rest of what it printed.
fn interrupt((mut child, output): (Child, impl Read)) -> String {
    signal("INT", &child.id().to_string());
    let rest = std::io::read_to_string(output).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1), "{rest}");
    rest
}

fn kill((mut child, _output): (Child, impl Read)) {
    child.kill().unwrap();
    child.wait().unwrap();
}

fn saved_step(folder: &Folder) -> u64 {
    Checkpoint::read(bytes(folder, "c").as_slice(), "c").unwrap().state.step
}

fn partial(folder: &Folder) -> String {
    names(folder).into_iter().find(|name| name.ends_with(".partial")).unwrap()
}

#[test]
fn ctrl_c_leaves_what_a_shorter_run_would() {
    let (stopped, shorter) = (busy_folder(), busy_folder());
    let outputs = "--metrics - --every 5 --out s.csv --events e.jsonl --trajectory t.parquet --checkpoint c";
    let rest = interrupt(started(&stopped, &format!("{ENDLESS} {outputs}"), "10,"));
    let step = saved_step(&stopped);
    assert_mentions(&rest, &["interrupted", &format!("up to step {step}")]);

    shorter.murmur(&format!("run busy.toml --steps {step} {outputs}"));
    assert_eq!(names(&stopped), names(&shorter));
    for name in ["s.csv", "e.jsonl", "t.parquet", "c"] {
        assert_eq!(bytes(&stopped, name), bytes(&shorter, name), "{name}");
    }
}

#[test]
fn a_kill_leaves_a_whole_checkpoint() {
    let folder = busy_folder();
    kill(started(&folder, &format!("{ENDLESS} --metrics - --every 10 --checkpoint c --checkpoint-every 3"), "20,"));
    let step = saved_step(&folder);
    assert!(step >= 18 && step.is_multiple_of(3), "{step}");
    let whole = folder.murmur(&format!("run busy.toml --steps {} --out -", step + 5));
    assert_eq!(folder.murmur("run --resume c --steps 5 --out -"), whole);
}

#[test]
fn a_closed_pipe_stops_the_run() {
    let folder = busy_folder();
    for output in ["--metrics", "--trajectory", "--events"] {
        let mut command = folder.command(&format!("{ENDLESS} {output} -"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(1));
        assert_mentions(&String::from_utf8_lossy(&ended.stderr), &["can't write standard output", "Broken pipe"]);
    }
}

#[test]
fn a_full_disk_stops_the_run_and_spares_the_earlier_file() {
    let folder = busy_folder();
    for name in ["full.csv", "full.xyz", "full.parquet"] {
        std::os::unix::fs::symlink("/dev/full", folder.path(name)).unwrap();
        let messages = folder.messages(1, &format!("{ENDLESS} --count 20k --trajectory {name}"));
        assert_mentions(&messages, &[&format!("can't write {name}"), "No space left"]);
    }

    folder.write("m.csv", "earlier");
    let messages = folder.messages(1, &format!("{ENDLESS} --metrics m.csv --checkpoint c --events /dev/full"));
    assert_mentions(&messages, &["No space left", &partial(&folder)]);
    assert_eq!(folder.read("m.csv"), "earlier");
    assert_eq!(column(&folder.read(&partial(&folder)), "species")[..2], ["boid", "hawk"]);
}

#[test]
fn one_output_that_fails_at_the_end_costs_no_other() {
    let folder = busy_folder();
    assert_mentions(&folder.messages(1, "run busy.toml --steps 3 --checkpoint /dev/full --out s.csv"), &["No space"]);
    assert_eq!(folder.read("s.csv"), folder.murmur("run busy.toml --steps 3 --out -"));
}

#[test]
fn a_sweep_goes_on_after_a_kill_and_after_ctrl_c() {
    let (folder, call) = (Folder::new(), format!("{SWEEP} --out s.csv"));
    let whole = folder.murmur(SWEEP);

    kill(started(&folder, &call, "1/5"));
    let (name, rows) = (partial(&folder), folder.read(&partial(&folder)));
    // As if the kill had come in the middle of the next row.
    folder.write(&name, &whole[..rows.len() + 20]);

    assert_mentions(&interrupt(started(&folder, &call, "3/5")), &["the same call goes on"]);
    let done = column(&folder.read("s.csv"), "run").len();
    assert!(whole.starts_with(&folder.read("s.csv")));
    assert_eq!(provenance(&folder, "s.csv")["runs_done"], done);

    assert_mentions(&folder.messages(0, &call), &[&format!("{done} of 5 runs were done")]);
    assert_eq!(folder.read("s.csv"), whole);
    assert_eq!(names(&folder), ["s.csv", "s.csv.provenance.json"]);
}

#[test]
fn memory_stays_flat_in_a_long_run_past_24_bits() {
    let (folder, scenario) = (Folder::new(), scenario(BUSY));
    let mut state = murmuration::State::start(&scenario);
    state.step = (1 << 24) - 100;
    Checkpoint::new(scenario, state).write(std::fs::File::create(folder.path("c")).unwrap()).unwrap();
    let peak = |steps: u32| {
        let arguments =
            format!("run --resume c --steps {steps} --every 5 --trajectory t.csv --metrics m.csv --events e.jsonl");
        Running::start(&mut folder.command(&arguments)).peak_memory_at_end()
    };
    // The first run may compile shaders, which takes more memory than any run.
    let [_, short, long] = [1, 1000, 8000].map(peak);
    assert!(long <= short + short / 10, "{short} kB, then {long} kB");
}
