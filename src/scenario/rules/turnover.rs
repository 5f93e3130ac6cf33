//! Which populations can change, and by how much in one step.

use crate::scenario::{Edges, MAX_BOIDS, Scenario};

impl Scenario {
    /// Whether boids can be born, arrive or die.
    pub fn has_turnover(&self) -> bool {
        (0..self.species.len()).any(|species| self.count_can_change(species))
    }

    pub(crate) fn count_can_change(&self, index: usize) -> bool {
        let (name, species) = (&self.species.keys()[index], &self.species[index]);
        let mut catches = self.species.values().filter_map(|hunter| hunter.catch.as_ref());
        species.lifespan.is_some()
            || species.arrivals.is_some()
            || self.world.axes_with(Edges::Exit) != 0
            || catches.any(|catch| catch.kills && catch.prey.contains(name))
            || self.calls(index, "die")
            || self.breeds(index)
    }

    pub(crate) fn breeds(&self, species: usize) -> bool {
        self.calls(species, "breed")
    }

    /// The most that a species can come to have, from the scenario's own start.
    pub(crate) fn most_members(&self, index: usize) -> u32 {
        let species = &self.species[index];
        let can_grow = species.arrivals.is_some() || self.breeds(index);
        if can_grow { species.capacity.unwrap_or(MAX_BOIDS).max(species.count) } else { species.count }
    }

    /// The most members of a species that arrive in one step, with the settings as they are.
    pub(crate) fn most_arrivals(&self, species: usize) -> u32 {
        let Some(rate) = self.species[species].arrivals else { return 0 };
        (rate * self.dt).ceil().min(u32::MAX.into()) as u32
    }
}
