//! The passes of a step, in order.

use super::{
    buffers::Buffers,
    layout::Layout,
    records::{Node, Part, Step, World},
    sources::{RUN, SMALL_FLOCK, Search, Sources},
    uniforms,
};
use crate::{
    gpu::{Bindings, Dispatch, Gpu, Scan, Source, WORKGROUP_SIZE, wgsl},
    scenario::{Edges, Scenario},
};

/// The most pairs of boids that one dispatch may have to compare: about a second on a weak GPU.
const PAIRS_PER_DISPATCH: u64 = 1 << 34;
/// Merging has few threads, so that it is cheap when no cell is crowded. Each takes at most this many boids.
const BOIDS_PER_MERGING_THREAD: u32 = 32;
/// As in `shaders/grid/fit.wgsl`.
const PROBE_BYTES: u64 = 64 * 16;
/// A thread of `bound_branches` joins this many nodes.
const BRANCHING: u32 = 16;

/// A scenario made ready to step.
#[derive(Debug)]
pub(crate) struct Plan {
    pub passes: Vec<Pass>,
    pub layout: Layout,
    /// Every buffer, by the name that shaders know it by.
    pub bindings: Bindings,
    scan: Scan,
    tree: wgpu::Buffer,
}

#[derive(Debug)]
pub(crate) struct Pass {
    pub dispatch: Dispatch,
    extent: Extent,
    /// It is one part of a search that could take long, and is best submitted alone.
    pub is_long: bool,
}

#[derive(Clone, Copy, Debug)]
enum Extent {
    Fixed,
    /// A workgroup for each worm that pops up.
    NewWorms,
    /// A thread for each worm.
    Worms,
}

impl Pass {
    pub fn workgroups(&self, step: &Step) -> u32 {
        match self.extent {
            Extent::NewWorms => step.worm_end.wrapping_sub(step.first_new),
            Extent::Worms => step.worm_end.wrapping_sub(step.first_hiding).div_ceil(WORKGROUP_SIZE),
            Extent::Fixed => self.dispatch.threads.div_ceil(WORKGROUP_SIZE),
        }
    }
}

impl Plan {
    pub fn new(gpu: &Gpu, scenario: &Scenario, buffers: &Buffers, count_candidates: bool) -> Self {
        let layout = Layout::new(scenario);
        let scan = Scan::new(gpu, layout.cells);
        let tree = gpu.storage("Plan::tree", u64::from(layout.nodes) * size_of::<Node>() as u64);
        let world = gpu.buffer(
            "Plan::world",
            size_of::<World>() as u64,
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE,
        );
        gpu.write(&world, 0, &[uniforms::world(scenario, &layout, buffers.worm_capacity())]);
        let bindings = buffers
            .bindings()
            .with("world", &world)
            .with("obstacles", &gpu.uniforms("Plan::obstacles", &uniforms::obstacles(scenario)))
            .with("cell_counts", &scan.counts)
            .with("cell_starts", &scan.starts)
            .with("fullest_cell", &scan.summary)
            .with("tree", &tree);
        let sources = Sources { scenario, count_candidates };
        let mut builder = Builder { gpu, scenario, sources, layout: &layout, bindings: &bindings, passes: Vec::new() };
        builder.build_grid(&scan);
        builder.apply_rules();
        Self { passes: builder.passes, layout, bindings, scan, tree }
    }

    pub fn bytes(&self) -> u64 {
        self.scan.bytes() + self.tree.size()
    }
}

struct Builder<'a> {
    gpu: &'a Gpu,
    scenario: &'a Scenario,
    sources: Sources<'a>,
    layout: &'a Layout,
    bindings: &'a Bindings,
    passes: Vec<Pass>,
}

/// A species with members, and the bindings that hold its rules.
struct Cast {
    index: usize,
    count: u32,
    bindings: Bindings,
}

impl Builder<'_> {
    fn build_grid(&mut self, scan: &Scan) {
        let boids = self.scenario.total_count() as u32;
        if self.scenario.world.edges == Edges::Open && self.layout.nodes > 0 {
            let bindings = self.bindings.with("probes", &self.gpu.storage("Plan::probes", PROBE_BYTES));
            self.add("probe", self.sources.fit(), &bindings, boids);
            self.add("fit", self.sources.fit(), &bindings, 1);
        }
        self.add("count", self.sources.sort(wgsl!["grid/count"]), self.bindings, boids);
        self.passes.extend(scan.dispatches(self.gpu).into_iter().map(|dispatch| Pass {
            dispatch,
            extent: Extent::Fixed,
            is_long: false,
        }));
        self.add("place", self.sources.sort(wgsl!["grid/place"]), self.bindings, boids);
        for level in 0..self.merge_rounds() {
            let bindings = self.with_part(self.bindings, Part { level, ..Part::default() });
            self.add(
                "merge",
                self.sources.sort(wgsl!["grid/merge"]),
                &bindings,
                boids.div_ceil(BOIDS_PER_MERGING_THREAD),
            );
        }
        self.add("gather", self.sources.sort(wgsl!["grid/gather"]), self.bindings, boids);
        for species in 0..self.layout.grids.len() {
            self.build_tree(species);
        }
    }

    /// Every catch comes before any boid advances, since a hunter that is itself caught ends the step unfed.
    fn apply_rules(&mut self) {
        let casts = self.casts();
        for cast in &casts {
            self.add_search("flock", Some(self.sources.flock(cast.index)), cast);
            self.add_search("flee", self.sources.flee(cast.index), cast);
            self.add_search("catch_prey", self.sources.catch(cast.index), cast);
            if let Some(source) = self.sources.notice(cast.index) {
                self.add("notice_worms", source, &cast.bindings, 0).extent = Extent::NewWorms;
            }
        }
        for cast in &casts {
            self.add("advance", self.sources.advance(cast.index), &cast.bindings, cast.count);
        }
        self.add("settle_worms", self.sources.settle(), self.bindings, 0).extent = Extent::Worms;
    }

    /// Enough for a whole species in one cell, as `rounds_for` in `shaders/grid/sort.wgsl` counts them.
    fn merge_rounds(&self) -> u32 {
        match self.scenario.flock_size() {
            most if most <= RUN || self.scenario.total_count() <= SMALL_FLOCK => 0,
            most => 2 + ((most - 1) / RUN).ilog2() / 3,
        }
    }

    fn build_tree(&mut self, species: usize) {
        let (mut finished, level) = (self.layout.grids[species].leaves, species as u32);
        if finished > 0 {
            self.add(
                "bound_leaves",
                self.sources.bound(),
                &self.with_part(self.bindings, Part { level, ..Part::default() }),
                finished,
            );
        }
        while finished > 1 {
            let first = (finished / BRANCHING).max(1);
            self.add(
                "bound_branches",
                self.sources.bound(),
                &self.with_part(self.bindings, Part { first, end: finished, level }),
                first,
            );
            finished = first;
        }
    }

    fn casts(&self) -> Vec<Cast> {
        let cast = |(index, grid): (usize, &super::records::Grid)| {
            let rules = self.gpu.uniform("Plan::rules", &uniforms::rules(self.scenario, self.layout, index));
            Cast { index, count: grid.count, bindings: self.bindings.with("rules", &rules) }
        };
        self.layout.grids.iter().enumerate().filter(|(_, grid)| grid.count > 0).map(cast).collect()
    }

    fn add(&mut self, name: &'static str, source: Source, bindings: &Bindings, threads: u32) -> &mut Pass {
        let dispatch = self.gpu.dispatch(&source, name, bindings, threads);
        self.passes.push_mut(Pass { dispatch, extent: Extent::Fixed, is_long: false })
    }

    /// Splits the search so that even in the worst case no part takes long enough for a driver to give up.
    fn add_search(&mut self, name: &'static str, search: Option<Search>, cast: &Cast) {
        let Some(Search { source, boids_per_thread }) = search else { return };
        let everyone = self.scenario.total_count();
        let candidates = match self.scenario.neighbour_budget {
            0 => everyone,
            budget => everyone.min(budget.into()),
        };
        let share = (PAIRS_PER_DISPATCH / candidates)
            .clamp(WORKGROUP_SIZE.into(), cast.count.max(WORKGROUP_SIZE).into()) as u32;
        let first_slot = self.layout.grids[cast.index].first_slot;
        for first in (first_slot..first_slot + cast.count).step_by(share as usize) {
            let end = (first + share).min(first_slot + cast.count);
            let bindings = self.with_part(&cast.bindings, Part { first, end, level: 0 });
            self.add(name, source.clone(), &bindings, (end - first).div_ceil(boids_per_thread)).is_long =
                share < cast.count;
        }
    }

    fn with_part(&self, bindings: &Bindings, part: Part) -> Bindings {
        bindings.with("part", &self.gpu.uniform("Plan::part", &part))
    }
}
