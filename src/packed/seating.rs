//! Gives the boids of a population that can change their records in a packed frame. Each keeps its seat for as long as it
//! is shown, so that a page can move it smoothly and a replay stores only how it has moved.

use std::collections::{HashMap, VecDeque};

use super::tones::ABSENT;

/// The word of a record that holds its tone.
const TONE: usize = 3;

/// The records of one species.
pub(super) struct Seating {
    words: Vec<u16>,
    words_per_boid: usize,
    /// By id.
    seats: HashMap<u32, usize>,
    /// Those that have been empty for longest come first, so a seat seldom goes straight from one boid to another.
    empty: VecDeque<usize>,
}

impl Seating {
    pub fn new(seats: usize, words_per_boid: usize) -> Self {
        let mut words = vec![0; seats * words_per_boid];
        words.iter_mut().skip(TONE).step_by(words_per_boid).for_each(|tone| *tone = ABSENT as u16);
        Self { words, words_per_boid, seats: HashMap::new(), empty: (0..seats).collect() }
    }

    /// The 32-bit words that `shaders/packed/pack.wesl` may need to list its sample, which is a few too many by chance.
    pub fn list_words(&self) -> usize {
        1 + (self.words.len() / self.words_per_boid * 5 / 4 + 64) * self.entry_words()
    }

    /// Takes such a list, and gives all records.
    pub fn seat(&mut self, list: &[u32]) -> &[u16] {
        let mut entries: Vec<_> = list[1..].chunks_exact(self.entry_words()).take(list[0] as usize).collect();
        entries.sort_unstable();
        let staying: HashMap<_, _> = entries.iter().filter_map(|entry| self.seats.remove_entry(&entry[0])).collect();
        let mut left: Vec<_> = std::mem::replace(&mut self.seats, staying).into_values().collect();
        left.sort_unstable();
        left.iter().for_each(|seat| self.words[seat * self.words_per_boid + TONE] = ABSENT as u16);
        self.empty.extend(left);
        for entry in entries {
            let Some(seat) = self.seats.get(&entry[0]).copied().or_else(|| self.empty.pop_front()) else { continue };
            self.seats.insert(entry[0], seat);
            self.words[seat * self.words_per_boid..][..self.words_per_boid]
                .copy_from_slice(bytemuck::cast_slice(&entry[1..]));
        }
        &self.words
    }

    /// An id, and a record.
    fn entry_words(&self) -> usize {
        1 + self.words_per_boid / 2
    }
}
