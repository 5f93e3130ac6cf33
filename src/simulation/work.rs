//! The most work that a pass may do for one boid, so that no submit can take long. Windows resets a GPU that is busy
//! for two seconds, and other systems have like limits.
//!
//! The unit is one candidate in a search by radius, of which a small integrated GPU does some 10¹⁰ a second.

use std::ops::Range;

use crate::{
    gpu::WORKGROUP_SIZE,
    scenario::{Key, Scenario},
};

/// About 0.4 s on such a GPU.
pub(super) const PER_SUBMIT: u64 = 1 << 32;
/// For a thread that only reads and writes its own few words.
pub(super) const PER_THREAD: u64 = 64;
/// The most new worms in one step that dispatches are planned for.
pub(super) const MOST_NEW_WORMS: usize = 1 << 22;

/// A candidate for the nearest also pays for its share of the tree, and for the shortlist.
const NEAREST_CANDIDATE: u64 = 2;
/// So many operations of a user's rule, some of them on vectors, take as long as a candidate.
const OPERATIONS_PER_CANDIDATE: u64 = 8;
/// For measuring an obstacle, with its share of the tree.
const OBSTACLE: u64 = 6;
// As in `shaders/step/obstacles.wesl` and `contact.wesl`.
const SLIDES: u64 = 16;
const MARCHES: u64 = 64;
// As in `shaders/step/nearest_grid.wesl` and `nearest_tree.wesl`.
const GRID_CANDIDATES: u64 = 1024;
const CLUMP_COST: u64 = 64;

/// Splits `items` into as many shares as keep each within one submit. The shares are whole workgroups, so that the same
/// two boids share a thread however the flock is split.
pub(super) fn shares(items: Range<u32>, work_each: u64) -> impl Iterator<Item = Range<u32>> {
    let workgroups = (PER_SUBMIT / work_each / u64::from(WORKGROUP_SIZE)).max(1) as u32;
    let (share, end) = (workgroups.saturating_mul(WORKGROUP_SIZE), items.end);
    items.step_by(share as usize).map(move |first| first..first + share.min(end - first))
}

/// The cost per boid of a radius search. Up to two budgets, since one that overruns starts again with a sample.
pub(super) fn within(scenario: &Scenario, sought: u64, operations: [u64; 2]) -> u64 {
    let candidates = sought.min(budget(scenario).saturating_mul(2));
    PER_THREAD + candidates + of_rules(operations, candidates)
}

/// The cost per boid of rules with these [operations](crate::scenario::rule::Setup::operations).
pub(super) fn of_rules([for_candidate, for_boid]: [u64; 2], candidates: u64) -> u64 {
    (for_candidate * candidates + for_boid) / OPERATIONS_PER_CANDIDATE
}

/// The cost per boid of finding its rank in a cell of `count`, after some rounds of merging.
pub(super) fn ranking(count: u32, run: u32, way_bits: u32, rounds: u32) -> u64 {
    let Some(merges) = rounds.checked_sub(1) else { return PER_THREAD + u64::from(count.min(run)) };
    let length = u64::from(run) << (way_bits * merges);
    PER_THREAD + u64::from(count).div_ceil(length).min(1 << way_bits) * u64::from(length.ilog2())
}

/// The cost per boid of a k-nearest search in the grid.
pub(super) const NEAREST_IN_GRID: u64 = PER_THREAD + NEAREST_CANDIDATE * GRID_CANDIDATES;

/// The cost per boid of a quick and of a full k-nearest search in the trees, among species of these sizes.
pub(super) fn nearest(scenario: &Scenario, sought: impl Iterator<Item = u64>) -> [u64; 2] {
    let sought: Vec<u64> = sought.collect();
    [1, CLUMP_COST].map(|budgets| {
        let in_trees: u64 = sought.iter().map(|&count| count.min(budget(scenario).saturating_mul(budgets))).sum();
        PER_THREAD + NEAREST_CANDIDATE * in_trees
    })
}

/// The cost per boid of moving a species. It looks ahead once, and a move searches again after each slide.
pub(super) fn advance(scenario: &Scenario, species: usize) -> u64 {
    let (species, moving) = (&scenario.species[species], scenario.tracks_of(&Key::of("obstacles")).count() as u64);
    let fields = scenario.obstacles.iter().filter(|obstacle| obstacle.file.is_some()).count() as u64;
    let stride = species.speed.max.map_or(f64::INFINITY, |speed| speed * (1.0 + species.speed_spread()) * scenario.dt);
    let [ahead, in_reach] =
        [stride * species.avoid.lookahead, stride].map(|reach| most_near(scenario, reach as f32) + moving);
    PER_THREAD + OBSTACLE * (ahead + (SLIDES.min(in_reach) + 2) * in_reach + MARCHES * (fields.min(in_reach) + moving))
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
    if scenario.neighbour_budget == 0 { u64::MAX } else { scenario.neighbour_budget.into() }
}

#[test]
fn the_shaders_agree() {
    crate::gpu::assert_constants("step/obstacles", &[("SLIDES", SLIDES as u32)]);
    crate::gpu::assert_constants("step/contact", &[("MARCHES", MARCHES as u32)]);
    crate::gpu::assert_constants("step/nearest_grid", &[("GRID_CANDIDATES", GRID_CANDIDATES as u32)]);
    crate::gpu::assert_constants("step/nearest_tree", &[("CLUMP_COST", CLUMP_COST as u32)]);
}
