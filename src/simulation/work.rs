//! The most work that a pass may do for one boid, so that no submit can take long. Windows resets a GPU that is busy
//! for two seconds, and other systems have like limits.
//!
//! The unit is one candidate in a search by radius, of which a small integrated GPU does some 10¹⁰ a second.

use std::ops::Range;

use crate::{gpu::WORKGROUP_SIZE, scenario::Scenario};

/// About 0.4 s on such a GPU.
pub(super) const PER_SUBMIT: u64 = 1 << 32;
/// For a thread that only reads and writes its own few words.
pub(super) const PER_THREAD: u64 = 64;
/// The most new worms in one step that dispatches are planned for.
pub(super) const MOST_NEW_WORMS: usize = 1 << 22;

/// A candidate for the nearest also pays for its share of the tree, and for the shortlist.
const NEAREST_CANDIDATE: u64 = 2;
/// An obstacle is measured four times in a move.
const OBSTACLE: u64 = 12;
// As in `shaders/step/nearest.wesl`.
const GRID_CANDIDATES: u64 = 512;
const CLUMP_COST: u64 = 64;

/// Splits `items` into as many shares as keep each within one submit. The shares are whole workgroups, so that the same
/// two boids share a thread however the flock is split.
pub(super) fn shares(items: Range<u32>, work_each: u64) -> impl Iterator<Item = Range<u32>> {
    let workgroups = (PER_SUBMIT / work_each / u64::from(WORKGROUP_SIZE)).max(1) as u32;
    let (share, end) = (workgroups.saturating_mul(WORKGROUP_SIZE), items.end);
    items.step_by(share as usize).map(move |first| first..first + share.min(end - first))
}

/// The cost per boid of a radius search. Up to two budgets, since one that overruns starts again with a sample.
pub(super) fn within(scenario: &Scenario, sought: u64) -> u64 {
    PER_THREAD + sought.min(budget(scenario).saturating_mul(2))
}

/// The cost per boid of a quick and of a full k-nearest search, among species of these sizes.
pub(super) fn nearest(scenario: &Scenario, sought: impl Iterator<Item = u64>) -> [u64; 2] {
    let sought: Vec<u64> = sought.collect();
    [1, CLUMP_COST].map(|budgets| {
        let in_trees: u64 = sought.iter().map(|&count| count.min(budget(scenario).saturating_mul(budgets))).sum();
        PER_THREAD + NEAREST_CANDIDATE * (GRID_CANDIDATES + in_trees)
    })
}

pub(super) fn advance(scenario: &Scenario) -> u64 {
    PER_THREAD + OBSTACLE * scenario.obstacles.len() as u64
}

fn budget(scenario: &Scenario) -> u64 {
    if scenario.neighbour_budget == 0 { u64::MAX } else { scenario.neighbour_budget.into() }
}

#[test]
fn the_shaders_agree() {
    let constants = [("GRID_CANDIDATES", GRID_CANDIDATES as u32), ("CLUMP_COST", CLUMP_COST as u32)];
    crate::gpu::assert_constants("step/nearest", &constants);
}
