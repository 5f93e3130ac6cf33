//! Where each segment has its slots, its cells and its tree. A segment is one species in one world.
//!
//! Every segment has a grid of its own in the spatial index. So a search for hawks walks only hawks, in cells that
//! suit them, and worlds that are sorted together never meet.
//!
//! Where a population can change, its segment has vacant slots, and a *ladder* of grids for the GPU to choose from.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::{
    build::Build,
    cells::{choose_cells, searches, world_size},
    parameters::Parameters,
    pass::{Part, Pass},
    room::Room,
};
use crate::{
    gpu::{Constants, Scan, Shader, gpu_struct},
    scenario::{MAX_SPECIES, Scenario, members},
    wgsl::{Flag, from_shader},
};

const LEAF: u32 = from_shader!("base/types", LEAF);
const NODE_WORDS: u32 = from_shader!("grid/spatial_index", NODE_WORDS);
pub(in crate::simulation) const RUNGS: usize = from_shader!("grid/segments", RUNGS);
/// Each rung of a ladder is for so many times the boids of the one below. Its cells suit a quarter of that number.
const RUNG_RATIO: u64 = 8;
const LOWEST_RUNG: u64 = 64;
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
    gap: u32,
});

/// One flock's part of a layout.
#[derive(Clone, Copy)]
pub(in crate::simulation) struct WorldLayout<'a> {
    /// With each keyed number at its highest.
    pub scenario: &'a Scenario,
    /// Of its store.
    pub rows: u32,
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
    /// [`RUNGS`] for each species, if the population can change.
    pub ladders: Vec<Grid>,
    pub capacity: Capacity,
    /// How many grids the shaders have room for.
    pub most_grids: usize,
}

impl Layout {
    /// The worlds have the same dimensions.
    pub fn new(scenarios: &[&Scenario], room: &Room, Build { kernels, is_ensemble, .. }: Build) -> Self {
        let (mut grids, mut used) = (Vec::new(), Capacity { worlds: scenarios.len() as u32, ..Capacity::default() });
        let mut ladders = Vec::new();
        for scenario in scenarios {
            let has_turnover = scenario.has_turnover();
            for (species, searches) in scenario.species.values().zip(searches(scenario)) {
                let (slots, cells_for) =
                    (room.slots[grids.len()], |count| Grid::of(choose_cells(scenario, count, &searches, kernels)));
                let planned = cells_for(species.count);
                let mut cells = planned.cell_count();
                if has_turnover {
                    let ladder = rung_tops(species.count).map(|count| Grid { count, ..cells_for(count / 4) });
                    cells = ladder[..=rung_for(species.count, slots)].iter().map(Grid::cell_count).max().unwrap_or(0);
                    ladders.extend(ladder);
                }
                let needs_tree = searches.iter().any(|search| search.for_nearest);
                let leaves = if needs_tree { tree_leaves(slots) } else { 0 };
                grids.push(Grid {
                    first_cell: used.cells,
                    first_slot: used.slots,
                    count: slots,
                    tree: used.other_words,
                    leaves,
                    deferred: used.other_words + tree_words(leaves),
                    ..planned
                });
                used.slots += slots;
                used.cells += cells;
                used.other_words += tree_words(leaves) + if species.defers() { slots } else { 0 };
            }
        }
        // The cells come first.
        for grid in &mut grids {
            grid.tree += Scan::words(used.cells);
            grid.deferred += Scan::words(used.cells);
        }
        Self { grids, ladders, capacity: used, most_grids: most_grids(is_ensemble) }
    }

    /// `scenarios` are those that this layout was made for.
    pub fn worlds<'a>(&'a self, scenarios: &'a [&Scenario], room: &'a Room) -> impl Iterator<Item = WorldLayout<'a>> {
        let mut rest = self.grids.as_slice();
        scenarios.iter().zip(&room.rows).map(move |(scenario, &rows)| {
            let grids;
            (grids, rest) = rest.split_at(scenario.species.len());
            WorldLayout { scenario, rows, grids, cells: self.capacity.cells }
        })
    }
}

impl Grid {
    fn of((cells, cell_size): (DVec3, DVec3)) -> Self {
        Self {
            cells: cells.as_vec3(),
            per_cells: cells.recip().as_vec3(),
            cell_size: cell_size.as_vec3(),
            cells_per_unit: cell_size.recip().as_vec3(),
            ..Self::default()
        }
    }

    fn cell_count(&self) -> u32 {
        self.cells.as_uvec3().element_product()
    }
}

/// The length of `grids` in `shaders/grid/segments.wesl`. A lone world's ends with its ladders.
pub(in crate::simulation) fn most_grids(is_ensemble: bool) -> usize {
    if is_ensemble { MOST_SEGMENTS } else { MAX_SPECIES * (1 + RUNGS) }
}

/// The most boids on each rung. One rung's cells suit the count that the species starts with.
fn rung_tops(start: u32) -> [u32; RUNGS] {
    let lower = |&top: &u64| (top / RUNG_RATIO >= LOWEST_RUNG).then_some(top / RUNG_RATIO);
    let lowest = std::iter::successors(Some((4 * u64::from(start)).max(LOWEST_RUNG)), lower).count() as u32 - 1;
    let top = |rung: u32| {
        u128::from((4 * u64::from(start)).max(LOWEST_RUNG)) * u128::from(RUNG_RATIO).pow(rung)
            / u128::from(RUNG_RATIO).pow(lowest)
    };
    std::array::from_fn(|rung| top(rung as u32).min(u32::MAX.into()) as u32)
}

/// As `rung_for` in `shaders/grid/segments.wesl`, for a species that starts with `start`.
pub(in crate::simulation) fn rung_for(start: u32, living: u32) -> usize {
    rung_tops(start).partition_point(|&top| top < living)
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

    /// A pass over the boids of one species.
    pub fn pass_over(&self, species: usize, shader: Shader, parameters: &Parameters) -> Pass {
        let part = Part { level: species as u32, ..Part::of(self.slots(species)) };
        Pass::new(shader, self.grids[species].count, part, parameters).following(species, 1, 0)
    }

    /// A pass over all boids. Where their number can change it is one for each species, since those end where they may.
    pub fn passes_over_all(&self, shader: &Shader, parameters: &Parameters) -> Vec<Pass> {
        if shader.has_flag(Flag::TURNOVER) {
            return (0..self.grids.len()).map(|species| self.pass_over(species, shader.clone(), parameters)).collect();
        }
        vec![Pass::new(shader.clone(), self.all_slots().len() as u32, Part::of(self.all_slots()), parameters)]
    }

    pub fn all_slots(&self) -> Range<u32> {
        self.slots(0).start..self.slots(self.grids.len() - 1).end
    }

    /// How many boids that `seeker` flocks with lie in one row of a search of this radius, at the mean density.
    pub fn row_count(&self, seeker: usize, radius: f64) -> f64 {
        let size = world_size(self.scenario);
        let in_row = |species: usize| {
            let row = (self.grids[species].cell_size.as_dvec3() + DVec3::X * 2.0 * radius).min(size);
            f64::from(self.scenario.species[species].count) * (row / size).element_product()
        };
        members(self.scenario.flock_mask(seeker)).map(in_row).sum()
    }
}
