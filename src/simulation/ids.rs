//! Which boids there are, without reading them back.

use super::Simulation;

impl Simulation {
    /// The ids of a species' members, in rising order.
    pub(crate) fn ids(&self, species: usize) -> impl Iterator<Item = u32> {
        self.roster.0[species].iter().cloned().flatten()
    }
}
