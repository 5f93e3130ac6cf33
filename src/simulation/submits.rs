//! Splits passes over several submits, so that none runs long enough to trigger the GPU's timeout.

use super::{
    pass::{Pass, WormCounts},
    program::record,
    work,
};
use crate::gpu::{Bound, Gpu};

pub(super) struct Submits {
    gpu: Gpu,
    /// What has not been submitted yet.
    pub encoder: wgpu::CommandEncoder,
    /// The worst-case cost of the passes in `encoder`.
    work: u64,
}

impl Submits {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), encoder: gpu.encoder("Simulation::step"), work: 0 }
    }

    /// `timestamps` go before the first of the passes and after the last.
    pub fn record(&mut self, passes: &[(Pass, Bound)], worms: WormCounts, timestamps: Option<(&wgpu::QuerySet, u32)>) {
        let mut rest = passes;
        while !rest.is_empty() {
            if self.work > 0 && self.work + rest[0].0.work > work::PER_SUBMIT {
                let full = std::mem::replace(self, Self::new(&self.gpu));
                self.gpu.queue().submit([full.encoder.finish()]);
            }
            let fitting = rest.iter().take_while(|(pass, _)| self.take_on(pass.work)).count();
            let (is_first, is_last) = (rest.len() == passes.len(), fitting == rest.len());
            let writes =
                timestamps.filter(|_| is_first || is_last).map(|(query_set, index)| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: is_first.then_some(index),
                    end_of_pass_write_index: is_last.then_some(index + 1),
                });
            record(&mut self.encoder, &rest[..fitting], worms, writes);
            rest = &rest[fitting..];
        }
    }

    /// Adds `work` to this submit if it fits, and returns whether it did. An empty submit accepts any pass.
    fn take_on(&mut self, work: u64) -> bool {
        let fits = self.work == 0 || self.work + work <= work::PER_SUBMIT;
        self.work += if fits { work } else { 0 };
        fits
    }
}
