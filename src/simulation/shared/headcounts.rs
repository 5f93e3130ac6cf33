//! How many of each species are alive, where that can change.

use std::ops::Range;

use glam::UVec2;

use crate::{gpu::gpu_struct, scenario::MAX_SPECIES};

gpu_struct!(Headcount in "base/types" {
    first_slot: u32,
    room: u32,
    living: u32,
    before: u32,
    rung: u32,
    wanted: u32,
    births: UVec2,
    deaths: UVec2,
    _padding: UVec2,
});

gpu_struct!(Headcounts in "base/types" {
    species: [Headcount; MAX_SPECIES],
    next_id: UVec2,
    _padding: UVec2,
});

impl Headcount {
    /// Those of the living.
    pub fn slots(&self) -> Range<u32> {
        self.first_slot..self.first_slot + self.living
    }
}
