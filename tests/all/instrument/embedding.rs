//! The examples, and the crate as a game adds it.

use std::{path::Path, process::Command};

use murmuration::{Sampling, Scenario, Summary, output::MetricsTable};

use crate::support::*;

fn printed_by(command: &mut Command) -> String {
    let output = command.output().expect("a plain `cargo test` or `cargo build --examples` builds the examples");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn example(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_BIN_EXE_murmur")).with_file_name("examples").join(name))
}

#[test]
fn the_headless_example_finds_order() {
    let printed = printed_by(&mut example("headless"));
    assert!(printed.trim().strip_prefix("polarisation ").unwrap().parse::<f32>().unwrap() > 0.8, "{printed}");
}

#[test]
fn the_game_draws_a_flock_that_keeps_clear_of_the_pointer() {
    let folder = Folder::new();
    assert_eq!(printed_by(example("own_device").arg(folder.path("frame.png"))), "");
    let file = std::io::Cursor::new(super::bytes(&folder, "frame.png"));
    let mut pixels = vec![0; 4 * 1280 * 720];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();

    let lit = (0..1280 * 720).filter(|pixel| pixels[4 * pixel + 2] > 0);
    let distances: Vec<f32> = lit.map(|at| ((at % 1280) as f32 - 640.0).hypot((at / 1280) as f32 - 360.0)).collect();
    assert!(distances.len() > 50_000, "{} pixels are lit", distances.len());
    assert!(distances.iter().all(|&distance| distance > 60.0));
}

#[test]
fn a_second_thread_writes_the_trajectory_that_the_command_does() {
    let folder = Folder::new();
    for (own, commands) in [("a.csv", "b.csv"), ("a.xyz", "b.xyz"), ("a.parquet", "b.parquet"), ("a%d.ply", "b%d.ply")]
    {
        printed_by(example("trajectory").arg(folder.path(own)));
        folder.murmur(&format!("run worms --steps 100 --every 10 --trajectory {commands}"));
        let [own, commands] = [own, commands].map(|name| super::bytes(&folder, &name.replace("%d", "10")));
        assert!(own.len() > 1000 && own == commands);
    }
    let refusal = example("trajectory").arg(folder.path("a.png")).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&refusal.stderr), &["a.png", "run.csv"]);
}

#[test]
fn the_library_measures_what_the_commands_do() {
    let (folder, scenario) = (Folder::new(), Scenario::preset("worms").unwrap());
    let mut simulation = run(&scenario, 0);
    let mut table = MetricsTable::create(folder.path("own.csv"), &simulation, None).unwrap();
    table.sample(&simulation).unwrap();
    let summary = Summary::of_run(&mut simulation, 0, Sampling::new(30, 10, 5.try_into().unwrap())).unwrap();
    table.sample(&simulation).unwrap();
    simulation.set_scenario(&scenario.scaled_to(70)).unwrap();
    table.sample(&simulation).unwrap();
    table.finish().unwrap();

    let (own, commands) = (folder.read("own.csv"), folder.murmur("run worms --steps 30 --every 30 --metrics -"));
    let grown = own.strip_prefix(&commands).unwrap();
    assert!(grown.starts_with("30,") && grown.contains(",70,") && grown.lines().count() == 1, "{grown}");
    let Summary { polarisation, nearest_distance, .. } = summary;
    let row = folder.murmur("sweep worms --steps 30 --burn-in 10 --every 5");
    assert_mentions(&row, &[&format!(",50,{},", polarisation as f32), &format!(",{},", nearest_distance as f32)]);
}

#[test]
fn the_librarys_table_says_which_figures_are_estimates() {
    let (folder, still) =
        (Folder::new(), scenario("world.size = [10, 10]\nspecies.boid = { count = 1, vision.radius = 1 }"));
    let doubted = |budget| {
        let clump = run_from(&changed(&still, &[budget]), &flat_state(&[[5.0, 5.0, 0.0, 0.0]; 3000]), 1);
        let mut table = MetricsTable::create(folder.path("m.csv"), &clump, None).unwrap();
        table.sample(&clump).unwrap();
        Vec::from_iter(table.warnings().iter().map(|warning| warning.subject.clone()))
    };
    assert_eq!(doubted("neighbour_budget=16"), ["neighbour_budget"]);
    assert_eq!(doubted("neighbour_budget=0"), [""; 0]);
}

#[test]
fn without_default_features_there_is_no_window_and_no_command_line() {
    let arguments = "tree --frozen --no-default-features --edges normal --prefix none".split(' ');
    let crates = printed_by(Command::new(env!("CARGO")).args(arguments).current_dir(project_path("")));
    assert_mentions(&crates, &["\nwgpu "]);
    for unwanted in ["winit", "egui", "clap", "parquet"] {
        assert!(!crates.contains(&format!("\n{unwanted}")), "{unwanted}");
    }
}
