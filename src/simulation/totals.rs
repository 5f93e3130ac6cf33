//! The sums in fixed point that `shaders/measure/exact.wesl` makes, and the threads that make them.

use std::ops::Range;

use glam::{DVec4, UVec2};

use super::{passes::Part, shared::from_words};
use crate::{gpu::gpu_struct, wgsl::from_shader};

pub(super) const ONE: f64 = (1 << 30) as f64;
const LEAST_BOIDS_PER_THREAD: u32 = 16;
const MOST_THREADS: u32 = from_shader!("measure/threads", MOST_THREADS);

gpu_struct!(Totals in "measure/totals" {
    top_speed: f32,
    farthest: f32,
    low: [u32; 20],
    high: [u32; 20],
});

impl Totals {
    /// The four from `place` on.
    pub fn sums(&self, place: usize) -> DVec4 {
        let sum = |index: usize| from_words(UVec2::new(self.low[place + index], self.high[place + index]));
        DVec4::from_array(std::array::from_fn(|index| sum(index).cast_signed() as f64))
    }
}

/// Matches `power_above` there.
pub(super) fn power_above(magnitude: f32) -> f32 {
    f32::from_bits(((magnitude.to_bits() >> 23).max(32) + 1) << 23)
}

/// The part of a reduction over the `slots` of a species. Its `stride` is its number of threads.
pub(super) fn reduction(slots: Range<u32>, species: u32) -> Part {
    let stride = (slots.len() as u32 / LEAST_BOIDS_PER_THREAD).clamp(1, MOST_THREADS);
    Part { level: species, stride, ..Part::of(slots) }
}
