//! Where each field has its cells, in the world and among the values.

use std::ops::Range;

use glam::{DVec3, UVec3, Vec3};

use crate::{
    gpu::gpu_struct,
    scenario::{MAX_FIELDS, Scenario},
};

gpu_struct!(Lattice in "base/types" {
    cells: UVec3,
    first: u32,
    cells_per_unit: Vec3,
    count: u32,
});

/// Where each field's values are among all.
pub(in crate::simulation) fn field_places(scenario: &Scenario) -> impl Iterator<Item = Range<u32>> {
    let counts = scenario.fields.values().map(|field| field.cell_count() as u32);
    counts.scan(0, |end, count| Some(std::mem::replace(end, *end + count)..*end))
}

/// Past the last field come copies of the first.
pub(super) fn lattices(scenario: &Scenario) -> [Lattice; MAX_FIELDS] {
    let size = DVec3::from_array([0, 1, 2].map(|axis| scenario.world.size.get(axis).copied().unwrap_or(1.0)));
    let all = scenario.fields.values().zip(field_places(scenario)).map(|(field, place)| Lattice {
        cells: field.shape(),
        first: place.start,
        cells_per_unit: (field.shape().as_dvec3() / size).as_vec3(),
        count: place.len() as u32,
    });
    let all: Vec<_> = all.collect();
    std::array::from_fn(|index| all.get(index).or(all.first()).copied().unwrap_or_default())
}
