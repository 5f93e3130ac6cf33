//! Where each segment has its slots, its cells and its tree. A segment is one species in one world.
//!
//! Every segment has a grid of its own within one table. So a search for hawks walks only hawks, in cells that suit
//! them, and worlds that are sorted together never meet. Passes find a segment's slots in that table and not in their
//! constants, which leaves room for counts that change on the GPU.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::cells::{choose_cells, searches, world_size};
use crate::{
    gpu::{Scan, gpu_struct},
    scenario::{MAX_SPECIES, Scenario, members},
};

// As in `shaders/base/types.wesl` and `shaders/grid/index.wesl`.
const LEAF: u32 = 16;
const NODE_WORDS: u32 = 6;

gpu_struct!(Grid in "base/types" {
    cells: Vec3,
    first_cell: u32,
    cells_per_unit: Vec3,
    first_slot: u32,
    cell_size: Vec3,
    count: u32,
    per_cells: Vec3,
    tree: u32,
    leaves: u32,
    zoom: f32,
    _padding: [u32; 2],
});

/// One flock among those that are sorted together.
#[derive(Clone, Copy)]
pub(in crate::simulation) struct World<'a> {
    pub scenario: &'a Scenario,
    /// One above its highest id.
    pub id_limit: u32,
}

/// What decides the sizes of the index's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::simulation) struct Capacity {
    pub worlds: u32,
    pub slots: u32,
    pub cells: u32,
    pub tree_words: u32,
}

#[derive(Clone, Debug)]
pub(in crate::simulation) struct Layout {
    /// One grid per segment, ordered by world.
    pub grids: Vec<Grid>,
    pub capacity: Capacity,
}

impl Layout {
    /// The worlds have the same dimensions.
    pub fn new(worlds: &[World<'_>]) -> Self {
        let (mut grids, mut used) = (Vec::new(), Capacity { worlds: worlds.len() as u32, ..Capacity::default() });
        for World { scenario, .. } in worlds {
            for (species, searches) in scenario.species.values().zip(searches(scenario)) {
                let (cells, cell_size) = choose_cells(scenario, species.count, &searches);
                let needs_tree = searches.iter().any(|search| search.for_nearest);
                let leaves = if needs_tree { species.count.div_ceil(LEAF).next_power_of_two() } else { 0 };
                grids.push(Grid {
                    cells: cells.as_vec3(),
                    per_cells: cells.recip().as_vec3(),
                    cell_size: cell_size.as_vec3(),
                    cells_per_unit: cell_size.recip().as_vec3(),
                    first_cell: used.cells,
                    first_slot: used.slots,
                    count: species.count,
                    tree: used.tree_words,
                    leaves,
                    zoom: 1.0,
                    _padding: [0; 2],
                });
                used.slots += species.count;
                used.cells += cells.element_product() as u32;
                used.tree_words += 2 * leaves * NODE_WORDS;
            }
        }
        // The trees come after the cells.
        grids.iter_mut().for_each(|grid| grid.tree += Scan::words(used.cells));
        Self { grids, capacity: used }
    }

    /// How many grids the shaders' table has room for. It is the same for every single world.
    pub fn segment_capacity(&self) -> usize {
        self.grids.len().next_power_of_two().max(MAX_SPECIES)
    }

    pub fn slots(&self, segment: usize) -> Range<u32> {
        let Grid { first_slot, count, .. } = self.grids[segment];
        first_slot..first_slot + count
    }

    /// How many boids that `seeker` flocks with lie in one row of a search of this radius, at the mean density.
    pub fn row_count(&self, scenario: &Scenario, seeker: usize, radius: f64) -> f64 {
        let size = world_size(scenario);
        let in_row = |grid: &Grid| {
            let row = (grid.cell_size.as_dvec3() + DVec3::X * 2.0 * radius).min(size);
            f64::from(grid.count) * (row / size).element_product()
        };
        members(scenario.flock_mask(seeker)).map(|species| in_row(&self.grids[species])).sum()
    }
}
