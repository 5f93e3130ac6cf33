//! Runs a compute shader on any number of threads.

use super::{Bindings, Bound, Gpu, GpuError, Shader, pipeline::Compiled};

// As in `shaders/base/dispatch.wesl`.
pub(crate) const WORKGROUP_SIZE: u32 = 256;
const WORKGROUPS_PER_ROW: u32 = 4096;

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

    /// Dispatches some layers of `workgroups` each. A large count is rounded up to whole rows of workgroups.
    pub fn dispatch_workgroups(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: u32, layers: u32) {
        if let (Compiled::Compute(pipeline), 1..) = (self.compiled(), workgroups) {
            let row = if workgroups <= MAX_WORKGROUPS_PER_AXIS { workgroups } else { WORKGROUPS_PER_ROW };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(row, workgroups.div_ceil(row), layers);
        }
    }
}

#[test]
fn the_shaders_agree() {
    super::assert_constants(
        "base/dispatch",
        &[("WORKGROUP_SIZE", WORKGROUP_SIZE), ("WORKGROUPS_PER_ROW", WORKGROUPS_PER_ROW)],
    );
}
