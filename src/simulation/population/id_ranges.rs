//! Which ids each species has, as runs, so that counts can change without reading boids back.

use std::ops::Range;

use crate::state::Boid;

/// For each species, its ids in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct IdRanges(pub Vec<Vec<Range<u32>>>);

impl IdRanges {
    /// `boids` are in id order.
    pub fn new(species: usize, boids: &[Boid]) -> Self {
        let mut id_ranges = vec![Vec::new(); species];
        for run in boids.chunk_by(|a, b| a.species == b.species && a.id + 1 == b.id) {
            id_ranges[run[0].species].push(run[0].id as u32..run[0].id as u32 + run.len() as u32);
        }
        Self(id_ranges)
    }

    pub fn count(&self, species: usize) -> u32 {
        self.0[species].iter().map(|run| run.end - run.start).sum()
    }

    /// One above the species' highest id.
    pub fn end(&self, species: usize) -> u32 {
        self.0.get(species).and_then(|runs| runs.last()).map_or(0, |run| run.end)
    }

    /// One above the highest id of all.
    pub fn id_limit(&self) -> u32 {
        (0..self.0.len()).map(|species| self.end(species)).max().unwrap_or(0)
    }

    /// Drops the species' highest ids until it has at most `count`.
    pub fn shrink(&mut self, species: usize, count: u32) {
        let mut left = count;
        self.0[species].retain_mut(|run| {
            let kept = left.min(run.end - run.start);
            (run.end, left) = (run.start + kept, left - kept);
            kept > 0
        });
    }

    /// Gives the species the lowest free ids above its own until it has `count`, and returns them.
    pub fn grow(&mut self, species: usize, count: u32) -> Vec<Range<u32>> {
        let (mut next, mut wanted) = (self.end(species), count.saturating_sub(self.count(species)));
        let mut taken: Vec<Range<u32>> = self.0.iter().flatten().filter(|run| run.start >= next).cloned().collect();
        taken.sort_by_key(|run| run.start);
        let mut added = Vec::new();
        for run in taken.into_iter().chain(std::iter::once(u32::MAX..u32::MAX)) {
            let free = wanted.min(run.start - next);
            added.extend((free > 0).then_some(next..next + free));
            (next, wanted) = (run.end, wanted - free);
        }
        for run in &added {
            match self.0[species].last_mut() {
                Some(last) if last.end == run.start => last.end = run.end,
                _ => self.0[species].push(run.clone()),
            }
        }
        added
    }
}
