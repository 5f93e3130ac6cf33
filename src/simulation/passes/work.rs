//! What a pass costs, so that no submit takes long. The unit is one candidate in a search by radius, in which
//! [`Gpu::speed`](crate::Gpu::speed) says how fast an adapter is.

use crate::{
    scenario::{Key, Scenario},
    wgsl::from_shader,
};

/// For a thread that only reads and writes its own few words.
pub(in crate::simulation) const PER_THREAD: f64 = 4.0;
/// For starting a search, and for what follows it.
const PER_SEARCH: f64 = 20.0;
/// A candidate for the nearest also pays for the shortlist, and in the tree for its share of the boxes.
const NEAREST_IN_GRID: f64 = 2.0;
const NEAREST_IN_TREE: f64 = 4.0;
/// One for a Voronoi neighbour may also need exact arithmetic.
const VORONOI_IN_TREE: f64 = 16.0;
/// About how often a boid whose Voronoi cell is open may pass over all the others.
const SEARCHES_OF_A_TOUR: u64 = 16;
/// For comparing two keys of the sort.
const KEY: f64 = 0.25;
/// So many operations of a user's rule, some of them on vectors, take as long as a candidate.
const OPERATIONS_PER_CANDIDATE: f64 = 8.0;
/// For measuring an obstacle, with its share of the tree.
const OBSTACLE: u64 = 6;
const SLIDES: u64 = from_shader!("step/obstacles", SLIDES);
const MARCHES: u64 = from_shader!("step/contact", MARCHES);
const GRID_CANDIDATES: u64 = from_shader!("step/nearest_grid", GRID_CANDIDATES);
const CLUMP_COST: u64 = from_shader!("step/nearest_tree", CLUMP_COST);
const RING: u32 = from_shader!("voronoi/in_grid", RING);
const MOST_LOOKS: u64 = from_shader!("voronoi/in_tree", MOST_LOOKS);
/// A browser's submits are short enough to leave room for it.
const PILE_COST: u64 = if cfg!(target_arch = "wasm32") { 1 } else { from_shader!("step/survey", PILE_COST) };

/// The work of one pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::simulation) struct Work {
    /// Boids, or whatever else it works on.
    pub items: f64,
    /// For each item, however the boids lie.
    pub each: f64,
    pub crowding: Crowding,
    /// The most portions that it can be split into.
    pub most_portions: u32,
}

/// What a crowd adds for each item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::simulation) enum Crowding {
    None,
    /// In a cell of more than `from` boids it compares as many keys as the cell has boids, up to `most`.
    Sort {
        from: u32,
        most: u32,
    },
    /// It looks at up to `most` candidates, of which each costs `weight`.
    Search {
        weight: f64,
        most: f64,
        counting: Counting,
    },
}

/// How a search keeps to its ration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::simulation) enum Counting {
    /// Each thread counts its candidates as it goes.
    Along,
    /// Likewise, but most items have none.
    AlongForFew,
    /// It is a *survey*, which only counts those of the next pass. Its `weight` is for all that an item stands for.
    Ahead,
    /// The survey before it has counted them.
    Surveyed,
}

impl Work {
    /// Of a pass that is never split.
    pub fn plain(threads: u32) -> Self {
        Self { items: threads.into(), each: PER_THREAD, crowding: Crowding::None, most_portions: 1 }
    }

    /// What it costs if each item has this many candidates, or the fullest cell this many boids.
    pub fn in_crowd(&self, crowd: f64) -> f64 {
        let added = match self.crowding {
            Crowding::Sort { from, most } if crowd > from.into() => KEY * crowd.min(most.into()),
            Crowding::Search { weight, most, counting } if counting != Counting::Ahead => weight * crowd.min(most),
            _ => 0.0,
        };
        self.items * (self.each + added)
    }

    /// Of the survey of this search, with this many threads.
    pub fn survey(&self, threads: u32) -> Self {
        let Crowding::Search { weight, most, .. } = self.crowding else { return Self::plain(threads) };
        let weight = weight * self.items / f64::from(threads);
        let crowding = Crowding::Search { weight, most, counting: Counting::Ahead };
        Self { each: PER_SEARCH, crowding, ..Self::plain(threads) }
    }

    /// `None` unless it searches.
    pub fn counting(&self) -> Option<Counting> {
        if let Crowding::Search { counting, .. } = self.crowding { Some(counting) } else { None }
    }

    /// Whether it tells the host of candidates.
    pub fn tallies(&self) -> bool {
        self.counting().is_some_and(|counting| counting != Counting::Surveyed)
    }

    pub fn worst(&self) -> f64 {
        self.in_crowd(f64::INFINITY)
    }

    /// Of one pass that serves two worlds.
    pub fn and(self, other: Self) -> Self {
        let crowding = match (self.crowding, other.crowding) {
            (Crowding::Sort { from, most }, Crowding::Sort { most: more, .. }) => {
                Crowding::Sort { from, most: most.max(more) }
            }
            (Crowding::Search { weight, most, counting }, Crowding::Search { weight: heavier, most: more, .. }) => {
                Crowding::Search { weight: weight.max(heavier), most: most.max(more), counting }
            }
            (crowding, _) => crowding,
        };
        let (items, each) = (self.items + other.items, self.each.max(other.each));
        Self { items, each, crowding, most_portions: self.most_portions.max(other.most_portions) }
    }
}

/// What a pass costs for each item, and what a crowd adds.
pub(in crate::simulation) type Cost = (f64, Crowding);

/// Of a radius search with rules of these [operations](crate::scenario::rule::Setup::operations). It looks at up to two
/// budgets, since one that overruns starts again with a sample.
pub(in crate::simulation) fn within(scenario: &Scenario, sought: u64, [for_candidate, for_boid]: [u64; 2]) -> Cost {
    let most = (PILE_COST * sought.min(budget(scenario).saturating_mul(2))) as f64;
    let weight = 1.0 + of_operations(for_candidate);
    (PER_SEARCH + of_operations(for_boid), Crowding::Search { weight, most, counting: Counting::Surveyed })
}

/// Of a k-nearest search in the grid, and in the trees of species of these sizes.
pub(in crate::simulation) fn nearest(
    scenario: &Scenario,
    nearest: u32,
    sought: impl Iterator<Item = u64>,
    [for_candidate, for_boid]: [u64; 2],
) -> [Cost; 2] {
    let of_rules = of_operations(for_candidate * u64::from(nearest) + for_boid);
    let in_trees: u64 = sought.map(|count| count.min(budget(scenario).saturating_mul(CLUMP_COST))).sum();
    [
        (
            PER_SEARCH + f64::from(nearest) + of_rules,
            Crowding::Search { weight: NEAREST_IN_GRID, most: GRID_CANDIDATES as f64, counting: Counting::Along },
        ),
        (
            1.0 + of_rules,
            Crowding::Search { weight: NEAREST_IN_TREE, most: in_trees as f64, counting: Counting::AlongForFew },
        ),
    ]
}

/// Likewise of a search for Voronoi neighbours. A boid may have all that it looks at for neighbours.
pub(in crate::simulation) fn voronoi(scenario: &Scenario, sought: u64, operations: [u64; 2]) -> [Cost; 2] {
    let [in_grid, (each, _)] = nearest(scenario, RING, std::iter::empty(), operations);
    let most = (SEARCHES_OF_A_TOUR * sought).min(budget(scenario).saturating_mul(CLUMP_COST)).min(MOST_LOOKS) as f64;
    let weight = VORONOI_IN_TREE + of_operations(operations[0]);
    [in_grid, (each, Crowding::Search { weight, most, counting: Counting::AlongForFew })]
}

/// Of a search of the grid that stops after so many candidates.
pub(in crate::simulation) fn bounded(candidates: u32) -> Cost {
    (PER_SEARCH, Crowding::Search { weight: 1.0, most: candidates.into(), counting: Counting::Along })
}

/// Likewise of a tree.
pub(in crate::simulation) fn in_tree(candidates: u32) -> Cost {
    (1.0, Crowding::Search { weight: NEAREST_IN_TREE, most: candidates.into(), counting: Counting::AlongForFew })
}

/// Of finding the boids that notice a worm, which may be all of a species.
pub(in crate::simulation) fn noticing(boids: u32) -> Cost {
    (PER_SEARCH, Crowding::Search { weight: 1.0, most: boids.into(), counting: Counting::Along })
}

/// The most keys that a boid compares to find its rank in a cell of `count`, after some rounds of merging.
pub(in crate::simulation) fn ranking(count: u32, run: u32, way_bits: u32, rounds: u32) -> u32 {
    let Some(merges) = rounds.checked_sub(1) else { return count.min(run) };
    let length = u64::from(run) << (way_bits * merges);
    u64::from(count).div_ceil(length).min(1 << way_bits) as u32 * length.ilog2()
}

/// Of moving a species. It looks ahead once, and a move searches again after each slide.
pub(in crate::simulation) fn advance(scenario: &Scenario, species: usize, [_, for_boid]: [u64; 2]) -> Cost {
    let (species, moving) = (&scenario.species[species], scenario.tracks_of(&Key::of("obstacles")).count() as u64);
    let meshes = scenario.obstacles.iter().filter(|obstacle| obstacle.file.is_some()).count() as u64;
    let stride = species.speed.max.map_or(f64::INFINITY, |speed| speed * (1.0 + species.speed_spread()) * scenario.dt);
    let [ahead, in_reach] =
        [stride * species.avoid.lookahead, stride].map(|reach| most_near(scenario, reach as f32) + moving);
    let measured = ahead + (SLIDES.min(in_reach) + 2) * in_reach + MARCHES * (meshes.min(in_reach) + moving);
    (2.0 * PER_THREAD + (OBSTACLE * measured) as f64 + of_operations(for_boid), Crowding::None)
}

/// Of a pass over a field's cells, whose `grow` has this many operations.
pub(in crate::simulation) fn cell_of_field(operations: u64) -> Cost {
    (2.0 * PER_THREAD + of_operations(operations), Crowding::None)
}

fn of_operations(operations: u64) -> f64 {
    operations as f64 / OPERATIONS_PER_CANDIDATE
}

/// A bound on the obstacles within `reach` of any one point: the most that are so along one axis.
fn most_near(scenario: &Scenario, reach: f32) -> u64 {
    let solids = scenario.solids();
    let along = |axis: usize| {
        let [starts, ends] = [-1.0, 1.0].map(|side| {
            let mut all: Vec<_> =
                solids.iter().map(|solid| solid.centre[axis] + side * (solid.half_extent()[axis] + reach)).collect();
            all.sort_unstable_by(f32::total_cmp);
            all
        });
        let open = |(before, start): (usize, &f32)| before + 1 - ends.partition_point(|end| end < start).min(before);
        starts.iter().enumerate().map(open).max().unwrap_or(0)
    };
    // Across a seam there may be as many again.
    let sides = if scenario.world.wraps() { 2 } else { 1 };
    (0..scenario.dimensions()).map(|axis| sides * along(axis)).fold(solids.len(), usize::min) as u64
}

fn budget(scenario: &Scenario) -> u64 {
    scenario.neighbour_budget.filter(|&budget| budget > 0).map_or(u64::MAX, u64::from)
}
