//! The passes that sort a world's boids into their cells, and build the trees.

use crate::{
    gpu::{Constants, Scan, Shader},
    scenario::{Edges, rule::Setup},
    simulation::{
        passes::{
            Extent, MOST_CELLS_PER_AXIS, Parameters, Part, Pass, WorldLayout, searches,
            work::{self, Crowding, Work},
            world_size,
        },
        population::boid_constants,
        space,
    },
    wgsl::from_shader,
};

/// Up to this many boids, every cell is ordered by comparing all pairs, and none is too full for a search.
const SMALL_FLOCK: u32 = 512;
/// The length of the first runs, and the bits of how many a round joins. An idle dispatch counts for much in a flock
/// that these sort in two rounds. A larger one's rounds do less, which keeps each within a submit.
const FEW_ROUNDS: (u32, u32) = (SMALL_FLOCK, 6);
const SHORT_ROUNDS: (u32, u32) = (64, 3);
const TWO_ROUND_FLOCK: u32 = 1 << 20;
/// Merging has few threads, so that it is cheap when no cell is crowded. Each takes at most this many boids.
const BOIDS_PER_MERGING_THREAD: u32 = 32;
/// But it has at least these, which give each core of a large GPU a workgroup.
const MERGING_THREADS: u32 = 1 << 15;
/// A thread of `bound_branches` joins this many nodes.
const BRANCHING: u32 = 16;
pub(super) const PROBES: u32 = from_shader!("grid/fit", PROBES);
/// How often `fit` may halve a cell along each axis, and how often it may double one in an open world.
const MOST_HALVINGS: f64 = 4.0;
/// A flock that folds onto smaller cells has a loose tree, and every boid beside a void seeks its Voronoi neighbours
/// there. So for those, cells start to shrink only after this many halvings.
const SPARED_FOR_VORONOI: f64 = 3.0;
const MOST_DOUBLINGS: f64 = 40.0;

impl WorldLayout<'_> {
    pub(super) fn sorting(&self) -> Vec<Pass> {
        let sort = self.fit_cells().into_iter().chain(self.sort()).map(|pass| Pass { sorts: true, ..pass });
        sort.chain((0..self.grids.len()).flat_map(|species| self.build_tree(species))).collect()
    }

    fn without_parameters(&self) -> (Parameters, Constants) {
        Parameters::new([], self.constants(boid_constants(self.scenario)))
    }

    fn fit_cells(&self) -> Vec<Pass> {
        let (slots, world) = (self.all_slots(), &self.scenario.world);
        // An axis that wraps must stay a whole number of grids wide, which larger cells would undo.
        let may_grow = world.axes_with(Edges::Open) != 0 && !world.wraps();
        let fitted: Vec<_> =
            self.grids.iter().zip(searches(self.scenario)).filter(|(grid, _)| grid.leaves > 0).collect();
        // A search by radius would have too many rows of smaller cells to walk.
        let may_shrink = slots.len() > SMALL_FLOCK as usize
            && fitted.iter().flat_map(|(_, searches)| searches).all(|search| search.for_nearest);
        // A population that can change has its ladder instead.
        if fitted.is_empty() || !(may_shrink || may_grow) || self.scenario.has_turnover() {
            return Vec::new();
        }
        let across =
            fitted.iter().map(|(grid, _)| (world_size(self.scenario) / grid.cell_size.as_dvec3()).max_element());
        let halvings = (MOST_CELLS_PER_AXIS / across.fold(1.0, f64::max)).log2().floor().clamp(0.0, MOST_HALVINGS);
        let axes = self.scenario.dimensions() as f64;
        let has_voronoi = self.scenario.species.values().any(|own| own.vision.as_ref().is_some_and(|own| own.voronoi));
        let setup = Setup::default()
            .number("spared_halvings", if has_voronoi { SPARED_FOR_VORONOI } else { 0.0 })
            .number("fewest_halvings", if may_grow { -axes * MOST_DOUBLINGS } else { 0.0 })
            .number("most_halvings", if may_shrink { axes * halvings } else { 0.0 })
            .rows("planned_cells_per_unit", self.grids.iter().map(|grid| grid.cells_per_unit.extend(0.0)).collect());
        let (parameters, constants) = Parameters::new([&setup], self.constants(space(self.scenario)));
        let part = Part { stride: self.rows / PROBES + 1, ..Part::of(slots.clone()) };
        let pass = |(name, threads)| {
            Pass::new(Shader::compute("grid/fit", name, constants.clone()), threads, part, &parameters)
        };
        [("probe", slots.len() as u32), ("fit", 1)].map(pass).into()
    }

    fn sort(&self) -> Vec<Pass> {
        let (none, constants) = &self.without_parameters();
        let (boids, all) = (self.all_slots().len() as u32, Part::of(self.all_slots()));
        let (run, way_bits) = if boids <= TWO_ROUND_FLOCK { FEW_ROUNDS } else { SHORT_ROUNDS };
        // Enough for a whole segment in one cell, as `rounds_for` in `shaders/grid/sort.wesl` counts them.
        let fullest = self.grids.iter().map(|grid| grid.count).max().unwrap_or(0);
        let rounds = if fullest > run { 1 + ((fullest - 1) / run).ilog2() / way_bits } else { 0 };
        let constants = constants.clone().number("RUN", run).number("WAY_BITS", way_bits);
        let over_all = |module, name, (parameters, constants): (&Parameters, &Constants)| {
            self.passes_over_all(&Shader::compute(module, name, constants.clone()), parameters)
        };
        let ranking = |pass: Pass, from, most| Pass {
            work: Work { crowding: Crowding::Sort { from, most }, ..pass.work },
            ..pass
        };
        let keys_after = |rounds| work::ranking(fullest, run, way_bits, rounds);

        // `count` also resets the step's counters, so it runs even with no boids.
        let at_least_one = |pass: Pass| match pass.following {
            Some(following) => pass.following(following.species as usize, 1, 1),
            None => Pass { extent: Extent::Threads(boids.max(1)), ..pass },
        };
        let mut passes =
            Vec::from_iter(over_all("grid/count", "count", (none, &constants)).into_iter().map(at_least_one));
        let scan =
            |(shader, threads)| Pass { extent: Extent::AllWorlds(threads), ..Pass::new(shader, threads, all, none) };
        passes.extend(Scan::passes(self.cells).map(scan));
        passes.extend(over_all("grid/place", "place", (none, &constants)));
        for round in 0..rounds {
            let (parameters, constants) =
                Parameters::new([&Setup::default().whole("rounds", round)], constants.clone());
            let merges = over_all("grid/merge", "merge", (&parameters, &constants)).into_iter();
            let threads = |boids: u32| boids.div_ceil(BOIDS_PER_MERGING_THREAD).max(MERGING_THREADS).min(boids);
            passes.extend(merges.map(|pass| ranking(pass.striding(threads), run, keys_after(round))));
        }
        let gathers = over_all("grid/gather", "gather", (none, &constants)).into_iter();
        passes.extend(gathers.map(|pass| ranking(pass, 1, keys_after(0).max(keys_after(rounds)))));
        passes
    }

    pub(in crate::simulation) fn build_tree(&self, species: usize) -> Vec<Pass> {
        let (none, constants) = &self.without_parameters();
        let (mut finished, level) = (self.grids[species].leaves, species as u32);
        let pass = |name, threads, part| {
            Pass::new(Shader::compute("grid/bound", name, constants.clone()), threads, part, none)
        };
        let mut passes =
            Vec::from_iter((finished > 0).then(|| pass("bound_leaves", finished, Part { level, ..Part::default() })));
        while finished > 1 {
            let first = (finished / BRANCHING).max(1);
            passes.push(pass("bound_branches", first, Part { level, ..Part::of(first..finished) }));
            finished = first;
        }
        passes
    }
}
