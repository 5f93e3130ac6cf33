//! Which flock each boid is in, for a picture that colours them by that.

use super::{Census, Findings, Questions};
use crate::{
    GpuError, Readback, Simulation,
    gpu::{Bindings, Query},
};

/// Costs nothing under a scenario that colours its boids in another way.
#[derive(Debug, Default)]
pub(crate) struct FlockMarks {
    census: Option<Census>,
    /// The step whose flocks it has marked.
    step: Option<u64>,
}

impl FlockMarks {
    /// Records a census, unless its marks are those of this step. Gives the buffer `flock_marks`.
    pub fn update(
        &mut self,
        simulation: &Simulation,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Bindings, GpuError> {
        let Some(questions) = Questions::of_picture(&simulation.scenario().at(simulation.step as f64)) else {
            *self = Self::default();
            return Ok(Bindings::default());
        };
        let census = match self.census.take() {
            Some(census) if census.suits(simulation, &questions) => census,
            earlier => {
                self.step = None;
                Census::new(simulation, questions, earlier)?
            }
        };
        if self.step.replace(simulation.step) != Some(simulation.step) {
            census.record(simulation, encoder);
        }
        Ok(Bindings::from_pairs(&[("flock_marks", &self.census.insert(census).marks)]))
    }

    /// Asks how many flocks each species has. There is no number unless the boids are coloured by them.
    pub fn read_counts(&mut self, simulation: &Simulation) -> Result<Readback<Vec<u32>>, GpuError> {
        let mut encoder = simulation.gpu.encoder("FlockMarks::read_counts");
        self.update(simulation, &mut encoder)?;
        let Some(census) = &self.census else {
            return Ok(Query::new(Vec::new(), |_| Vec::new()).ask_after(&simulation.gpu, encoder));
        };
        let findings = Query::<Vec<Findings>>::values(&census.findings, simulation.scenario().species.len() as u64);
        Ok(findings.map(|all| all.iter().map(|own| own.flocks).collect()).ask_after(&simulation.gpu, encoder))
    }

    /// All of its buffers, which it replaces when the flock's size changes.
    pub fn buffers(&self) -> Bindings {
        self.census.as_ref().map(|census| census.own.clone()).unwrap_or_default()
    }
}
