//! Numbers as `shaders/base/types.wesl` packs them into 32-bit words.

use glam::UVec2;

pub(crate) const NONE: u32 = u32::MAX;
pub(super) const NEIGHBOUR_BITS: u32 = 0x0fff_ffff;
pub(super) const SAMPLED: u32 = 0x1000_0000;

/// A 64-bit number as shaders hold it.
pub(super) fn words(number: u64) -> UVec2 {
    UVec2::new(number as u32, (number >> 32) as u32)
}

pub(super) fn from_words(words: UVec2) -> u64 {
    u64::from(words.x) | u64::from(words.y) << 32
}

#[test]
fn the_shaders_agree() {
    crate::gpu::assert_constants(
        "base/types",
        &[("NONE", NONE), ("NEIGHBOUR_BITS", NEIGHBOUR_BITS), ("SAMPLED", SAMPLED)],
    );
}
