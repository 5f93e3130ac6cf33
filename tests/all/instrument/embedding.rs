//! The examples, and the crate as a game adds it.

use std::{path::Path, process::Command};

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
fn without_default_features_there_is_no_window_and_no_command_line() {
    let arguments = "tree --frozen --no-default-features --edges normal --prefix none".split(' ');
    let crates = printed_by(Command::new(env!("CARGO")).args(arguments).current_dir(project_path("")));
    assert_mentions(&crates, &["\nwgpu "]);
    for unwanted in ["winit", "egui", "clap", "parquet"] {
        assert!(!crates.contains(&format!("\n{unwanted}")), "{unwanted}");
    }
}
