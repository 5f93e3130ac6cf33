//! Runs a compute shader on any number of threads.

use super::{Bindings, Bound, Gpu, GpuError, Shader, pipeline::Compiled};
use crate::wgsl::from_shader;

pub(crate) const WORKGROUP_SIZE: u32 = from_shader!("base/dispatch", WORKGROUP_SIZE);
const WORKGROUPS_PER_ROW: u32 = from_shader!("base/dispatch", WORKGROUPS_PER_ROW);

const MAX_WORKGROUPS_PER_AXIS: u32 = 65_535;

/// A compute shader with its buffers, ready to be recorded any number of times.
#[derive(Clone, Debug)]
pub struct Dispatch {
    threads: u32,
    bound: Bound,
}

impl Dispatch {
    /// Compiles `shader` unless this device has done so before.
    ///
    /// # Errors
    /// If it doesn't compile, or uses a buffer that `bindings` lacks.
    pub fn new(gpu: &Gpu, shader: &Shader, bindings: &Bindings, threads: u32) -> Result<Self, GpuError> {
        Ok(Self { threads, bound: Bound::new(gpu, shader, bindings, None)? })
    }

    /// Runs at least its number of threads.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        self.bound.dispatch_threads(pass, self.threads);
    }

    /// Runs it in a submit of its own.
    pub(crate) fn submit(&self, gpu: &Gpu, label: &str) {
        let mut encoder = gpu.encoder(label);
        self.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        gpu.queue().submit([encoder.finish()]);
    }
}

impl Bound {
    pub fn dispatch_threads(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        self.dispatch_workgroups(pass, threads.div_ceil(WORKGROUP_SIZE), 1);
    }

    /// Dispatches some layers of `workgroups` each.
    pub fn dispatch_workgroups(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: u32, layers: u32) {
        if workgroups > 0 {
            let [row, rows] = rows_of(workgroups);
            self.set_for_compute(pass);
            pass.dispatch_workgroups(row, rows, layers);
        }
    }

    /// Dispatches as many workgroups as `sizes` holds at the byte `offset`.
    pub fn dispatch_indirect(&self, pass: &mut wgpu::ComputePass<'_>, sizes: &wgpu::Buffer, offset: u64) {
        self.set_for_compute(pass);
        pass.dispatch_workgroups_indirect(sizes, offset);
    }

    fn set_for_compute(&self, pass: &mut wgpu::ComputePass<'_>) {
        if let Compiled::Compute(pipeline) = self.compiled() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
        }
    }
}

/// The length of a row of workgroups, and how many rows. A large count is rounded up to whole rows.
pub(crate) fn rows_of(workgroups: u32) -> [u32; 2] {
    if workgroups <= MAX_WORKGROUPS_PER_AXIS {
        [workgroups, 1]
    } else {
        [WORKGROUPS_PER_ROW, workgroups.div_ceil(WORKGROUPS_PER_ROW)]
    }
}
