//! Where each segment has its slots, its cells and its tree. A segment is one species in one world.
//!
//! Every segment has a grid of its own in the spatial index. So a search for hawks walks only hawks, in cells that
//! suit them, and worlds that are sorted together never meet. Passes find a segment's slots in its `Grid` and not in
//! their constants, which leaves room for counts that change on the GPU.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::{
    build::Build,
    cells::{choose_cells, searches, world_size},
};
use crate::{
    gpu::{Constants, Scan, gpu_struct},
    scenario::{MAX_SPECIES, Scenario, members},
    wgsl::from_shader,
};

const LEAF: u32 = from_shader!("base/types", LEAF);
const NODE_WORDS: u32 = from_shader!("grid/spatial_index", NODE_WORDS);
/// The most in an ensemble.
pub(in crate::simulation) const MOST_SEGMENTS: usize = from_shader!("grid/segments", MOST_SEGMENTS);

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
    halvings: f32,
    deferred: u32,
    _padding: u32,
});

/// One flock's part of a layout.
#[derive(Clone, Copy)]
pub(in crate::simulation) struct WorldLayout<'a> {
    /// With each keyed number at its highest.
    pub scenario: &'a Scenario,
    /// One above its highest id.
    pub id_limit: u32,
    /// For each species.
    pub grids: &'a [Grid],
    /// Of all worlds together.
    pub cells: u32,
}

/// What decides the sizes of the spatial index's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::simulation) struct Capacity {
    pub worlds: u32,
    pub slots: u32,
    pub cells: u32,
    /// What the trees and the lists of deferred boids take.
    pub other_words: u32,
}

#[derive(Clone, Debug)]
pub(in crate::simulation) struct Layout {
    /// One grid per segment, ordered by world.
    pub grids: Vec<Grid>,
    pub capacity: Capacity,
    /// How many grids the shaders have room for.
    pub room: usize,
}

impl Layout {
    /// The worlds have the same dimensions.
    pub fn new(scenarios: &[&Scenario], Build { kernels, is_ensemble, .. }: Build) -> Self {
        let (mut grids, mut used) = (Vec::new(), Capacity { worlds: scenarios.len() as u32, ..Capacity::default() });
        for scenario in scenarios {
            for (species, searches) in scenario.species.values().zip(searches(scenario)) {
                let (cells, cell_size) = choose_cells(scenario, species.count, &searches, kernels);
                let needs_tree = searches.iter().any(|search| search.for_nearest);
                let leaves = if needs_tree { tree_leaves(species.count) } else { 0 };
                grids.push(Grid {
                    cells: cells.as_vec3(),
                    per_cells: cells.recip().as_vec3(),
                    cell_size: cell_size.as_vec3(),
                    cells_per_unit: cell_size.recip().as_vec3(),
                    first_cell: used.cells,
                    first_slot: used.slots,
                    count: species.count,
                    tree: used.other_words,
                    leaves,
                    deferred: used.other_words + tree_words(leaves),
                    ..Grid::default()
                });
                used.slots += species.count;
                used.cells += cells.element_product() as u32;
                let may_defer = species.vision.as_ref().is_some_and(|vision| vision.nearest > 0);
                used.other_words += tree_words(leaves) + if may_defer { species.count } else { 0 };
            }
        }
        // The cells come first.
        for grid in &mut grids {
            grid.tree += Scan::words(used.cells);
            grid.deferred += Scan::words(used.cells);
        }
        Self { grids, capacity: used, room: if is_ensemble { MOST_SEGMENTS } else { MAX_SPECIES } }
    }

    /// `scenarios` are those that this layout was made for.
    pub fn worlds<'a>(
        &'a self,
        scenarios: &'a [&Scenario],
        id_limits: &'a [u32],
    ) -> impl Iterator<Item = WorldLayout<'a>> {
        let mut rest = self.grids.as_slice();
        scenarios.iter().zip(id_limits).map(move |(scenario, &id_limit)| {
            let grids;
            (grids, rest) = rest.split_at(scenario.species.len());
            WorldLayout { scenario, id_limit, grids, cells: self.capacity.cells }
        })
    }
}

/// Of a tree of boxes over this many boids.
pub(in crate::simulation) fn tree_leaves(count: u32) -> u32 {
    count.div_ceil(LEAF).next_power_of_two()
}

pub(in crate::simulation) fn tree_words(leaves: u32) -> u32 {
    2 * leaves * NODE_WORDS
}

impl WorldLayout<'_> {
    /// What a shader that reads the grids is compiled with, besides `constants`.
    pub fn constants(&self, constants: Constants) -> Constants {
        constants.number("SPECIES", self.grids.len() as u32)
    }

    pub fn slots(&self, species: usize) -> Range<u32> {
        let Grid { first_slot, count, .. } = self.grids[species];
        first_slot..first_slot + count
    }

    pub fn all_slots(&self) -> Range<u32> {
        self.slots(0).start..self.slots(self.grids.len() - 1).end
    }

    /// How many boids that `seeker` flocks with lie in one row of a search of this radius, at the mean density.
    pub fn row_count(&self, seeker: usize, radius: f64) -> f64 {
        let size = world_size(self.scenario);
        let in_row = |grid: &Grid| {
            let row = (grid.cell_size.as_dvec3() + DVec3::X * 2.0 * radius).min(size);
            f64::from(grid.count) * (row / size).element_product()
        };
        members(self.scenario.flock_mask(seeker)).map(|species| in_row(&self.grids[species])).sum()
    }
}
