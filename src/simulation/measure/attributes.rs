//! The mean and the range of each attribute, from the totals of `shaders/measure/attributes.wesl`.

use glam::UVec2;

use crate::simulation::totals::{ONE, power_above};
use crate::{gpu::gpu_struct, measures::AttributeMetrics, simulation::shared::from_words, wgsl::from_shader};

const SIGN: u32 = from_shader!("measure/attributes", SIGN);
const HEADROOM: f64 = 0.125;

gpu_struct!(AttributeTotals in "measure/attributes" {
    highest: u32,
    lowest: u32,
    largest: f32,
    low: u32,
    high: u32,
});

impl AttributeTotals {
    pub(super) fn metrics(&self, count: u32) -> AttributeMetrics {
        if count == 0 {
            return AttributeMetrics::default();
        }
        let [min, max] =
            [!self.lowest, self.highest].map(|word| f32::from_bits(if word >= SIGN { word - SIGN } else { !word }));
        let sum = from_words(UVec2::new(self.low, self.high)).cast_signed() as f64 / ONE;
        let mean = sum * f64::from(power_above(self.largest)) / HEADROOM / f64::from(count);
        AttributeMetrics { mean: (mean as f32).max(min).min(max), min, max }
    }
}
