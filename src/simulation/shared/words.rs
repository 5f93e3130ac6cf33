//! Numbers as `shaders/base/types.wesl` packs them into 32-bit words.

use glam::{UVec2, Vec2};

use crate::wgsl::from_shader;

pub(crate) const NONE: u32 = from_shader!("base/types", NONE);
pub(in crate::simulation) const NEIGHBOUR_BITS: u32 = from_shader!("base/types", NEIGHBOUR_BITS);
pub(in crate::simulation) const SAMPLED: u32 = from_shader!("base/types", SAMPLED);

/// A 64-bit number as shaders hold it.
pub(in crate::simulation) fn words(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

pub(in crate::simulation) fn from_words(words: UVec2) -> u64 {
    u64::from(words.x) | u64::from(words.y) << 32
}

/// A time as a float and what that leaves over. Joining the two and splitting them again gives the same two.
pub(crate) fn split_time(time: f64) -> Vec2 {
    let split = |time: f64| Vec2::new(time as f32, (time - f64::from(time as f32)) as f32);
    split(split(time).as_dvec2().element_sum())
}
