//! The library's calls for the nearest distance and the flocks. A browser has none of them, since they may wait.

use crate::{
    Error, Readback, Simulation,
    measures::{Flocks, LinkDistance},
    simulation::census::{Censuses, Linking, Questions, Reports},
};

/// Measures the mean distance from a boid to the nearest other member of its species.
#[derive(Debug)]
pub struct Spacing(Censuses);

impl Spacing {
    /// It keeps a sorted copy of the flock on the GPU from one measurement to the next.
    ///
    /// # Errors
    /// If the GPU failed.
    pub fn new(simulation: &Simulation) -> Result<Self, Error> {
        Ok(simulation.gpu.check().map(|()| Self(Censuses::default()))?)
    }

    /// Waits for the distance of each species, which is NaN for one with fewer than two members.
    ///
    /// # Errors
    /// If the GPU failed.
    pub fn measure(&mut self, simulation: &Simulation) -> Result<Vec<f32>, Error> {
        let answers = self
            .0
            .ask(simulation, Questions::SPACING, simulation.every_species())
            .then_wait(Reports::answers)
            .wait()?;
        Ok(answers.iter().map(|answer| answer.nearest_distance as f32).collect())
    }
}

impl Simulation {
    /// Asks for each species' flocks, in the scenario's order. The thread that takes the answer finishes their shapes.
    pub fn read_flocks(&self, link_distance: LinkDistance) -> Readback<Vec<Flocks>> {
        let questions = Questions { spacing: false, flocks: Some(Linking::Exact(link_distance)) };
        let answers = Censuses::default().ask(self, questions, self.every_species()).then_wait(Reports::answers);
        answers.map(|answers| answers.into_iter().filter_map(|answer| answer.flocks).collect())
    }
}
