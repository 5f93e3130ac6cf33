//! Timing that is fair on a busy machine: contenders take turns, and each one's best turn counts.

use std::time::Instant;

use anyhow::Result;
use murmuration::Simulation;

const TURNS: u32 = 7;
/// A turn lasts at least this many seconds, which hides the cost of a submit.
const TURN_SECONDS: f64 = 0.05;

/// Something that does a job over and over.
pub trait Contender {
    /// Does it `times` times, and waits for the end.
    fn run(&mut self, times: u64) -> Result<()>;

    /// Of all its boids, in any order.
    fn x_velocities(&self) -> Result<Vec<f32>> {
        anyhow::bail!("this contender has no boids")
    }
}

impl Contender for Simulation {
    fn run(&mut self, steps: u64) -> Result<()> {
        Ok(Simulation::run(self, steps)?)
    }

    fn x_velocities(&self) -> Result<Vec<f32>> {
        Ok(self.read_state().wait()?.boids.iter().map(|boid| boid.velocity.x).collect())
    }
}

/// Each contender's milliseconds for one job. All do equally many, so flocks that start alike stay alike.
pub fn race<const N: usize>(contenders: [&mut dyn Contender; N]) -> Result<[f64; N]> {
    race_of(1, contenders)
}

/// With at least `fewest` jobs in a turn.
pub fn race_of<const N: usize>(fewest: u64, mut contenders: [&mut dyn Contender; N]) -> Result<[f64; N]> {
    let mut turn = |times: u64| -> Result<[f64; N]> {
        let mut seconds = [0.0; N];
        for (contender, seconds) in contenders.iter_mut().zip(&mut seconds) {
            let started = Instant::now();
            contender.run(times)?;
            *seconds = started.elapsed().as_secs_f64() / times as f64;
        }
        Ok(seconds)
    };
    // The first turn compiles and sorts, and the second sizes the rest.
    turn(1)?;
    let times = (TURN_SECONDS / turn(1)?[0]).clamp(fewest as f64, 100.0) as u64;
    let mut best = [f64::MAX; N];
    for _ in 0..TURNS {
        let seconds = turn(times)?;
        best = std::array::from_fn(|index| best[index].min(1e3 * seconds[index]));
    }
    Ok(best)
}
