//! The passes that sort the boids of any number of worlds into their cells, and build the trees.

use std::ops::Range;

use super::{Layout, World};
use crate::{
    gpu::{Constants, Scan, Shader, WORKGROUP_SIZE},
    scenario::{Edges, rule::Setup},
    simulation::{
        parameters::Parameters,
        pass::{Part, Passes},
        population::boid_constants,
        work,
    },
};

/// Up to this many boids, every cell is ordered by comparing all pairs and no merging is dispatched.
const SMALL_FLOCK: u32 = 512;
/// The runs that merging starts from in larger flocks.
const RUN: u32 = 64;
/// Merging has few threads, so that it is cheap when no cell is crowded. Each takes at most this many boids.
const BOIDS_PER_MERGING_THREAD: u32 = 32;
/// A thread of `bound_branches` joins this many nodes.
const BRANCHING: u32 = 16;

impl Layout {
    /// What a shader that reads the grids is compiled with, besides `constants`.
    pub fn constants(&self, constants: Constants) -> Constants {
        constants.number("SEGMENT_CAPACITY", self.segment_capacity() as u32)
    }

    /// Adds the passes that build the index. `worlds` must be the ones that this layout was made for.
    pub fn add_passes(&self, worlds: &[World<'_>], passes: &mut Passes) {
        let constants = boid_constants(worlds[0].scenario.dimensions());
        let mut segments = 0..0;
        for (index, world) in worlds.iter().enumerate() {
            segments = segments.end..segments.end + world.scenario.species.len();
            if world.scenario.world.edges == Edges::Open
                && self.grids[segments.clone()].iter().any(|grid| grid.leaves > 0)
            {
                self.fit_cells(world, index as u32, segments.clone(), constants.clone(), passes);
            }
        }
        let constants = self.constants(constants);
        self.sort(&constants, passes);
        for segment in 0..self.grids.len() {
            self.build_tree(segment, &constants, passes);
        }
    }

    fn fit_cells(
        &self,
        world: &World<'_>,
        level: u32,
        segments: Range<usize>,
        constants: Constants,
        passes: &mut Passes,
    ) {
        let setup = Setup::default()
            .vector("world_size", world.scenario.world.size.to_vec3())
            .whole("id_limit", world.id_limit);
        let (parameters, constants) = Parameters::new([&setup], constants);
        let slots = self.slots(segments.start).start..self.slots(segments.end - 1).end;
        for (name, threads, items) in
            [("probe", slots.len() as u32, slots), ("fit", 1, segments.start as u32..segments.end as u32)]
        {
            let shader = Shader::compute("grid/fit", name, constants.clone());
            passes.add_with(shader, threads, Part { level, ..Part::of(items) }, &parameters);
        }
    }

    fn sort(&self, constants: &Constants, passes: &mut Passes) {
        let (boids, all) = (self.capacity.slots, Part::of(0..self.capacity.slots));
        let run = if boids <= SMALL_FLOCK { SMALL_FLOCK } else { RUN };
        let constants = constants.clone().number("SEGMENTS", self.grids.len() as u32).number("RUN", run);
        let shader = |module, name| Shader::compute(module, name, constants.clone());

        passes.add(shader("grid/count", "count"), boids, all);
        for (shader, threads) in Scan::passes(self.capacity.cells) {
            passes.add(shader, threads, all);
        }
        passes.add(shader("grid/place", "place"), boids, all);
        let stride = boids.div_ceil(BOIDS_PER_MERGING_THREAD).next_multiple_of(WORKGROUP_SIZE);
        for level in 0..self.merge_rounds(run) {
            let merge = passes.add(shader("grid/merge", "merge"), stride, Part { level, stride, ..all });
            merge.work = work::PER_THREAD * u64::from(boids);
        }
        passes.add(shader("grid/gather", "gather"), boids, all);
    }

    /// Enough for a whole segment in one cell, as `rounds_for` in `shaders/grid/sort.wesl` counts them.
    fn merge_rounds(&self, run: u32) -> u32 {
        match self.grids.iter().map(|grid| grid.count).max() {
            Some(most) if most > run => 2 + ((most - 1) / run).ilog2() / 3,
            _ => 0,
        }
    }

    fn build_tree(&self, segment: usize, constants: &Constants, passes: &mut Passes) {
        let (mut finished, level) = (self.grids[segment].leaves, segment as u32);
        let shader = |name| Shader::compute("grid/bound", name, constants.clone());
        if finished > 0 {
            passes.add(shader("bound_leaves"), finished, Part { level, ..Part::default() });
        }
        while finished > 1 {
            let first = (finished / BRANCHING).max(1);
            passes.add(shader("bound_branches"), first, Part { level, ..Part::of(first..finished) });
            finished = first;
        }
    }
}
