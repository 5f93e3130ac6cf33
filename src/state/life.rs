//! What a state holds where boids are born and die.

use std::{borrow::Cow, collections::HashSet};

use super::State;
use crate::scenario::{MAX_BOIDS, Scenario};

/// The highest id that a run may start with. Its children's ids then stay within a signed 64-bit column.
pub(crate) const LARGEST_ID: u64 = 9_000_000_000_000_000_000;

/// Where one boid comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Life {
    /// The id of its parent. Founders and arrivals have none.
    pub parent: Option<u64>,
    /// The step of the first state that it is in.
    pub born: u64,
    /// The time at which its age was 0.
    pub birth_time: f64,
    /// Its place in the store on the GPU. That also orders sums and breaks ties, so a run needs it to resume exactly.
    pub(crate) row: Option<u32>,
}

/// What has become of one species since step 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Turnover {
    /// How many were born, or arrived.
    pub births: u64,
    /// How many died, or left.
    pub deaths: u64,
    /// How many have come to its door, whether or not `capacity` let them in.
    pub(crate) arrived: u64,
    /// The part of an arrival that is left over from the last step.
    pub(crate) owed: f64,
}

impl State {
    /// A life for each boid, each with a row of its own. A state that has none is one of founders.
    pub(crate) fn whole_lives(&self) -> Result<Cow<'_, [Life]>, String> {
        if ![0, self.boids.len()].contains(&self.lives.len()) {
            return Err(format!("there are {} lives for {} boids", self.lives.len(), self.boids.len()));
        }
        let mut rows = HashSet::with_capacity(self.lives.len());
        let has_own_row = |life: &Life| life.row.is_some_and(|row| row < MAX_BOIDS && rows.insert(row));
        if !self.lives.is_empty() && self.lives.iter().all(has_own_row) {
            return Ok(Cow::Borrowed(&self.lives));
        }
        let life = |row: usize| Life { row: Some(row as u32), ..self.lives.get(row).copied().unwrap_or_default() };
        Ok((0..self.boids.len()).map(life).collect())
    }

    /// Those that a file of the boids has: none, unless the population can change.
    pub(crate) fn lives_to_write(&self, scenario: &Scenario) -> Result<Option<Cow<'_, [Life]>>, String> {
        match scenario.has_turnover() {
            true if self.lives.len() == self.boids.len() => Ok(Some(Cow::Borrowed(&self.lives))),
            true => self.whole_lives().map(Some),
            false => Ok(None),
        }
    }

    /// Keeps the ages, where a new scenario gives the present step another time.
    pub(crate) fn retime(&mut self, [old, new]: [&Scenario; 2]) {
        let jump = new.time_at(self.step) - old.time_at(self.step);
        self.lives.iter_mut().for_each(|life| life.birth_time += jump);
    }

    /// Each boid's row, in a state that a run has given.
    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> {
        let own_row = |index: usize| self.lives.get(index)?.row;
        self.boids.iter().enumerate().map(move |(index, boid)| own_row(index).unwrap_or(boid.id as u32) as usize)
    }

    /// The id of the next boid that is born.
    pub(crate) fn first_free_id(&self) -> u64 {
        let parents = self.lives.iter().filter_map(|life| life.parent);
        let known = self.boids.last().map(|boid| boid.id).into_iter().chain(parents);
        known.map(|id| id.saturating_add(1)).fold(self.next_id, u64::max)
    }
}

/// The word that shaders hash for a boid's random numbers, as `hash_of_id` in `shaders/base/identity.wesl` makes it.
pub(crate) fn hash_of_id(id: u64) -> u32 {
    (id as u32).wrapping_add(((id >> 32) as u32).wrapping_mul(0x9e37_79b9))
}
