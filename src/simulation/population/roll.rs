//! Who is alive, and of which species.

use std::ops::Range;

/// Runs of ids, rising, each with its species.
pub(crate) struct Roll(Vec<(Range<u64>, usize)>);

impl Roll {
    /// The runs may come in any order.
    pub(super) fn new(runs: impl Iterator<Item = (Range<u64>, usize)>) -> Self {
        let mut runs: Vec<_> = runs.collect();
        runs.sort_unstable_by_key(|(ids, _)| ids.start);
        Self(runs)
    }

    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|(ids, _)| ids.clone())
    }

    /// That of each of those.
    pub fn species(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(ids, species)| ids.clone().map(|_| *species))
    }

    pub fn species_of(&self, id: u64) -> Option<usize> {
        let (ids, species) = self.0.get(self.0.partition_point(|(ids, _)| ids.end <= id))?;
        ids.contains(&id).then_some(*species)
    }
}
