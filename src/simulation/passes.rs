//! The passes of a step, in order. They follow from the scenario alone.

use std::ops::Range;

use super::{
    layout::{Layout, members},
    records::{Part, Step},
    shaders::{RUN, SMALL_FLOCK, Shaders},
    work,
};
use crate::{
    gpu::{Scan, Shader, WORKGROUP_SIZE},
    scenario::{Edges, Scenario},
};

/// Merging has few threads, so that it is cheap when no cell is crowded. Each takes at most this many boids.
const BOIDS_PER_MERGING_THREAD: u32 = 32;
/// A thread of `bound_branches` joins this many nodes.
const BRANCHING: u32 = 16;
// As in `shaders/step/flock_nearest.wesl`.
const QUICK_ROUND: u32 = 1;
const SECOND_ROUND: u32 = 2;

/// One dispatch.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    pub shader: Shader,
    /// Whose `rules` it reads.
    pub species: Option<usize>,
    pub part: Option<Part>,
    extent: Extent,
    /// At worst, in the units of [`work`].
    pub work: u64,
}

#[derive(Clone, Copy, Debug)]
enum Extent {
    Threads(u32),
    /// A workgroup for each worm of the part that pops up.
    NewWorms,
    /// A thread for each worm.
    Worms,
}

impl Pass {
    pub fn workgroups(&self, step: &Step) -> u32 {
        match self.extent {
            Extent::Threads(threads) => threads.div_ceil(WORKGROUP_SIZE),
            Extent::NewWorms => self
                .part
                .map_or(0, |part| step.worm_end.wrapping_sub(step.first_new).min(part.end).saturating_sub(part.first)),
            Extent::Worms => step.worm_end.wrapping_sub(step.first_hiding).div_ceil(WORKGROUP_SIZE),
        }
    }
}

pub(super) fn passes(scenario: &Scenario, layout: &Layout, count_candidates: bool) -> Vec<Pass> {
    let mut list = List { scenario, layout, shaders: Shaders { scenario, count_candidates }, passes: Vec::new() };
    list.build_grid();
    list.apply_rules();
    list.passes
}

struct List<'a> {
    scenario: &'a Scenario,
    layout: &'a Layout,
    shaders: Shaders<'a>,
    passes: Vec<Pass>,
}

impl List<'_> {
    fn build_grid(&mut self) {
        let boids = self.scenario.total_count() as u32;
        if self.scenario.world.edges == Edges::Open && self.layout.nodes > 0 {
            self.add(self.shaders.plain("grid/fit", "probe"), boids);
            self.add(self.shaders.plain("grid/fit", "fit"), 1);
        }
        self.add(self.shaders.sort("grid/count", "count"), boids);
        for (shader, threads) in Scan::passes(self.layout.cells) {
            self.add(shader, threads);
        }
        self.add(self.shaders.sort("grid/place", "place"), boids);
        for level in 0..self.merge_rounds() {
            let stride = boids.div_ceil(BOIDS_PER_MERGING_THREAD).next_multiple_of(WORKGROUP_SIZE);
            let merge = self.add(self.shaders.sort("grid/merge", "merge"), stride);
            (merge.part, merge.work) =
                (Some(Part { level, stride, ..Part::default() }), work::PER_THREAD * u64::from(boids));
        }
        self.add(self.shaders.sort("grid/gather", "gather"), boids);
        for species in 0..self.layout.grids.len() {
            self.build_tree(species);
        }
    }

    /// Every catch comes before any boid advances, since a hunter that is itself caught ends the step unfed.
    fn apply_rules(&mut self) {
        let scenario = self.scenario;
        let present = || scenario.species.values().enumerate().filter(|(_, species)| species.count > 0);
        for (index, species) in present() {
            self.flock(index);
            if let Some(flee) = &species.flee {
                let feared = scenario.species_mask(&flee.from);
                self.search_within(self.shaders.flee(feared, flee.falloff), index, feared);
            }
            if let hunters @ 1.. = scenario.hunter_mask(index) {
                self.search_within(self.shaders.catch(hunters), index, hunters);
            }
            if species.forage.is_some() {
                self.notice_worms(index);
            }
        }
        for (index, _) in present() {
            self.add_parts(&self.shaders.advance(index), index, self.slots(index), work::advance(scenario));
        }
        self.add(self.shaders.plain("step/settle", "settle_worms"), 0).extent = Extent::Worms;
    }

    /// Enough for a whole species in one cell, as `rounds_for` in `shaders/grid/sort.wesl` counts them.
    fn merge_rounds(&self) -> u32 {
        match self.scenario.flock_size() {
            most if most <= RUN || self.scenario.total_count() <= SMALL_FLOCK => 0,
            most => 2 + ((most - 1) / RUN).ilog2() / 3,
        }
    }

    fn build_tree(&mut self, species: usize) {
        let (mut finished, part) =
            (self.layout.grids[species].leaves, Part { level: species as u32, ..Part::default() });
        if finished > 0 {
            self.add(self.shaders.plain("grid/bound", "bound_leaves"), finished).part = Some(part);
        }
        while finished > 1 {
            let first = (finished / BRANCHING).max(1);
            self.add(self.shaders.plain("grid/bound", "bound_branches"), first).part =
                Some(Part { first, end: finished, ..part });
            finished = first;
        }
    }

    fn flock(&mut self, species: usize) {
        let (shader, sought) = (self.shaders.flock(species), self.scenario.flock_mask(species));
        if self.scenario.species[species].vision.as_ref().is_none_or(|vision| vision.nearest == 0) {
            return self.search_within(shader, species, sought);
        }
        let [quick, whole] = work::nearest(self.scenario, self.counts(sought));
        let is_short = whole * self.slots(species).len() as u64 <= work::PER_SUBMIT || quick == whole;
        let rounds: &[_] = if is_short { &[(0, whole)] } else { &[(QUICK_ROUND, quick), (SECOND_ROUND, whole)] };
        for &(level, work) in rounds {
            let parts = self.add_parts(&shader, species, self.slots(species), work);
            parts.iter_mut().flat_map(|pass| &mut pass.part).for_each(|part| part.level = level);
        }
    }

    fn search_within(&mut self, shader: Shader, species: usize, sought: u32) {
        let work = work::within(self.scenario, self.counts(sought).sum());
        for pass in self.add_parts(&shader, species, self.slots(species), work) {
            pass.extent = Extent::Threads(pass.part.map_or(0, |part| (part.end - part.first).div_ceil(2)));
        }
    }

    fn notice_worms(&mut self, species: usize) {
        let usual = self.scenario.worms.as_ref().map_or(0, |worms| worms.rate.ceil() as usize + worms.planned.len());
        // A worm may be in reach of the whole species.
        let (worms, work) = (0..usual.clamp(1, work::MOST_NEW_WORMS) as u32, self.slots(species).len() as u64);
        let parts = self.add_parts(&self.shaders.notice(species), species, worms, work);
        parts.iter_mut().for_each(|pass| pass.extent = Extent::NewWorms);
        // The user may drop any number more.
        parts.last_mut().into_iter().flat_map(|pass| &mut pass.part).for_each(|part| part.end = u32::MAX);
    }

    fn slots(&self, species: usize) -> Range<u32> {
        let grid = &self.layout.grids[species];
        grid.first_slot..grid.first_slot + grid.count
    }

    fn counts(&self, species: u32) -> impl Iterator<Item = u64> {
        members(species).map(|index| self.layout.grids[index].count.into())
    }

    fn add(&mut self, shader: Shader, threads: u32) -> &mut Pass {
        let (extent, work) = (Extent::Threads(threads), work::PER_THREAD * u64::from(threads));
        self.passes.push_mut(Pass { shader, species: None, part: None, extent, work })
    }

    /// Gives each of `items` a thread, in as many parts as keep each within one submit's work.
    fn add_parts(&mut self, shader: &Shader, species: usize, items: Range<u32>, work_each: u64) -> &mut [Pass] {
        // Whole workgroups, so that the same two boids share a thread however the flock is split.
        let workgroups = (work::PER_SUBMIT / work_each / u64::from(WORKGROUP_SIZE)).max(1) as u32;
        let (share, before) = (workgroups.saturating_mul(WORKGROUP_SIZE), self.passes.len());
        for first in items.clone().step_by(share as usize) {
            let threads = share.min(items.end - first);
            let pass = self.add(shader.clone(), threads);
            (pass.species, pass.work) = (Some(species), work_each * u64::from(threads));
            pass.part = Some(Part { first, end: first + threads, ..Part::default() });
        }
        &mut self.passes[before..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_agree() {
        crate::gpu::assert_constants(
            "step/flock_nearest",
            &[("QUICK_ROUND", QUICK_ROUND), ("SECOND_ROUND", SECOND_ROUND)],
        );
    }

    #[test]
    fn no_pass_outgrows_a_submit() {
        for (preset, change) in
            [("meadow", "worms.rate=2000"), ("reef", "dt=1"), ("starlings", "dt=1"), ("shy", "neighbour_budget=0")]
        {
            let scenario =
                Scenario::preset(preset).unwrap().scaled_to(4_000_000).with(&[change.parse().unwrap()]).unwrap();
            let passes = passes(&scenario, &Layout::new(&scenario), false);
            assert!(passes.iter().all(|pass| pass.work <= work::PER_SUBMIT), "{preset}");
            assert!(passes.iter().map(|pass| pass.work).sum::<u64>() > 2 * work::PER_SUBMIT, "{preset}");
        }
    }

    #[test]
    fn a_search_for_the_nearest_is_counted_with_its_64_budgets() {
        let scenario = Scenario::preset("starlings").unwrap();
        let passes = passes(&scenario, &Layout::new(&scenario), false);
        let parts = passes.iter().filter(|pass| pass.shader.name() == "flock" && pass.species == Some(0));
        let (quick, second): (Vec<_>, Vec<_>) =
            parts.flat_map(|pass| pass.part).partition(|part| part.level == QUICK_ROUND);
        assert!(matches!(quick[..], [Part { first: 0, end: 200_000, .. }]));
        assert!(second.iter().all(|part| u64::from(part.end - part.first) * 64 * 2048 <= work::PER_SUBMIT));
        assert_eq!(second.iter().map(|part| part.end - part.first).sum::<u32>(), 200_000);
    }
}
