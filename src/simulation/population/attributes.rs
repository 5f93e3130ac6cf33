//! What becomes of the boids' attributes when the scenario changes.

use super::Population;
use crate::{
    gpu::{Gpu, GpuError},
    scenario::Scenario,
    state::draw_attribute,
};

impl Population {
    /// For a fixed population. Boids keep their values, unless their species now starts that attribute in another way. Those get the seeded
    /// start, and so do the newcomers: the members of each species from the id in `first_newcomers` on.
    pub(super) fn restart_attributes(
        &self,
        gpu: &Gpu,
        [old, new]: [&Scenario; 2],
        first_newcomers: &[u32],
    ) -> Result<(), GpuError> {
        for ((species, species_name), &first_newcomer) in new.species.keys().enumerate().zip(first_newcomers) {
            for (place, name) in self.store.planes.attributes.iter().enumerate() {
                let before = old.species.get_index_of(species_name).and_then(|before| old.attribute_draw(before, name));
                let first_due = if before == new.attribute_draw(species, name) { first_newcomer } else { 0 };
                if first_due < self.ids.end(species) {
                    let ids: Vec<u64> = self.ids(species).map(u64::from).collect();
                    let words = draw_attribute(new, species, name, &ids).into_iter().map(f32::to_bits);
                    let due: Vec<_> = self.ids(species).zip(words).filter(|&(id, _)| id >= first_due).collect();
                    self.store.scatter(gpu, self.store.planes.first_attribute() + place, &due)?;
                }
            }
        }
        Ok(())
    }
}
