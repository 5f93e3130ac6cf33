//! Runs a flock with no window, and prints how ordered it has become.

use murmuration::{Error, Gpu, Scenario, Simulation};

fn main() -> Result<(), Error> {
    let mut simulation = Simulation::new(&Gpu::new()?, &Scenario::preset("vicsek")?)?;
    simulation.run(500)?;
    println!("polarisation {:.2}", simulation.read_metrics().wait()?[0].polarisation);
    Ok(())
}
