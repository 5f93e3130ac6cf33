//! Writes a state file: a CSV row for each boid.

use std::io::{self, Write};

use super::{POSITION, State, VELOCITY};
use crate::scenario::Scenario;

impl State {
    /// Writes the boids as CSV. Numbers read back to the same float32.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, scenario: &Scenario, output: impl Write) -> io::Result<()> {
        let (mut output, axes) = (io::BufWriter::new(output), ..scenario.dimensions());
        writeln!(output, "id,species,{},{},neighbours,fed", POSITION[axes].join(","), VELOCITY[axes].join(","))?;
        for boid in &self.boids {
            // Species' names need no quoting, since validation allows no others.
            let name = scenario.species.get_index(boid.species).map_or("", |(name, _)| name);
            write!(output, "{},{name}", boid.id)?;
            for vector in [boid.position, boid.velocity] {
                vector.to_array()[axes].iter().try_for_each(|number| write!(output, ",{number}"))?;
            }
            writeln!(output, ",{},{}", boid.neighbours, boid.fed)?;
        }
        output.flush()
    }
}
