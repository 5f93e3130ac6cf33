//! The scales of the sums in fixed point that `shaders/measure/exact.wesl` makes.

pub(super) const ONE: f64 = (1 << 30) as f64;

/// Matches `power_above` there.
pub(super) fn power_above(magnitude: f32) -> f32 {
    f32::from_bits(((magnitude.to_bits() >> 23).max(32) + 1) << 23)
}
