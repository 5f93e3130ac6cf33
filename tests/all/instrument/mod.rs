//! Measures, trajectories, checkpoints, sweeps and the examples.

mod checkpoints;
mod defaults;
mod embedding;
#[cfg(target_os = "linux")]
mod faults;
mod flocks;
mod living;
mod metrics;
mod overwriting;
mod recording;
mod starting;
mod sweeps;
mod tracks;

use crate::support::Folder;

/// Every source of randomness, with worms and catches, in a world that boids cross within some tens of steps.
const BUSY: &str = "
seed = 'busy'
world.size = [200, 150]
worms = { rate = 0.7, lifetime = 25, planned = [{ step = 70, position = [5, 5] }] }
[species.boid]
count = 120
speed = { min = 2, max = 5 }
noise = 20
vision.radius = 25
alignment.weight = 0.1
wander = { weight = 0.3, every = [5, 30] }
forage = { radius = 40, weight = 0.02, eat_radius = 3 }
[species.hawk]
count = 3
speed = { min = 6, max = 6 }
catch = { prey = ['boid'], radius = 5 }
";

/// A folder with `busy.toml` in it.
fn busy_folder() -> Folder {
    let folder = Folder::new();
    folder.write("busy.toml", BUSY);
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn column(table: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let index = reader.headers().unwrap().iter().position(|found| found == name).unwrap();
    reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
}

/// An empty cell is NaN.
fn numbers(table: &str, name: &str) -> Vec<f64> {
    column(table, name).iter().map(|cell| if cell.is_empty() { f64::NAN } else { cell.parse().unwrap() }).collect()
}

fn without_header(table: &str) -> &str {
    table.split_once('\n').unwrap().1
}
