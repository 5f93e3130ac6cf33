//! The newcomers of one step. The CPU places them as it does the founders, and the GPU gives them their ids.

use crate::{
    scenario::Scenario,
    state::{Starter, Turnover, draw_lone_attribute},
};

/// Rates such as 0.1 add up to a hair under a whole number.
const ROUNDING: f64 = 1e-9;

/// A position, a velocity, and the attributes in fours, as `shaders/turnover/births.wesl` reads them.
pub(super) fn texels_per_arrival(scenario: &Scenario) -> usize {
    2 + scenario.attribute_names().len().div_ceil(4)
}

/// Adds those of a species to `texels`, and gives their number. `scenario` has the values of that step.
pub(super) fn arrive(scenario: &Scenario, species: usize, so_far: &mut Turnover, texels: &mut Vec<[u32; 4]>) -> u32 {
    let Some(rate) = scenario.species[species].arrivals else { return 0 };
    let due = so_far.owed + rate * scenario.dt;
    let count = ((due + ROUNDING) as u32).min(scenario.most_arrivals(species));
    so_far.owed = (due - f64::from(count)).clamp(0.0, 1.0);
    if count == 0 {
        return 0;
    }
    let (starter, names) = (Starter::new(scenario, species), scenario.attribute_names());
    for number in so_far.arrived..so_far.arrived + u64::from(count) {
        // It stands in for the id, and is above all of those.
        let key = 1 << 63 | (species as u64) << 58 | number;
        let boid = starter.boid(key, (number % u64::from(scenario.species[species].count.max(1))) as u32);
        texels.extend([boid.position, boid.velocity].map(|vector| bytemuck::cast::<_, [u32; 4]>(vector.extend(0.0))));
        let value = |name: &&str| draw_lone_attribute(scenario, species, name, key).to_bits();
        texels.extend(names.chunks(4).map(|four| std::array::from_fn(|index| four.get(index).map_or(0, value))));
    }
    so_far.arrived += u64::from(count);
    count
}
