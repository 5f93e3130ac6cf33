//! Steps a flock on one thread, while another awaits its states and writes them to a file.
//!
//! `cargo run --example trajectory --no-default-features -- flock.csv`

use std::{error::Error, sync::mpsc, thread};

use murmuration::{Gpu, Scenario, Simulation, output::Trajectory};

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let scenario = Scenario::preset("worms")?;
    let mut trajectory = Trajectory::create(std::env::args().nth(1).unwrap_or("flock.csv".to_owned()), &scenario)?;
    let mut simulation = Simulation::new(&Gpu::new()?, &scenario)?;

    // The steps get no more than two frames ahead of the file.
    let (sender, frames) = mpsc::sync_channel(2);
    let stepping = thread::spawn(move || -> Result<(), murmuration::Error> {
        while sender.send(simulation.read_state()).is_ok() && simulation.step_count() < 100 {
            (0..10).try_for_each(|_| simulation.step())?;
        }
        Ok(())
    });
    for frame in frames {
        // Any executor will do, and `frame.wait()` needs none.
        let state = pollster::block_on(async { frame.await })?;
        trajectory.add(&scenario, &state)?;
    }
    stepping.join().map_err(|_| "the stepping thread has panicked")??;
    Ok(trajectory.finish()?)
}
