//! A step's passes, compiled and bound to their buffers.

use super::pass::{Pass, Passes, WormCounts};
use crate::gpu::{Bindings, Bound, Gpu, GpuError, Uniforms};

#[derive(Debug)]
pub(super) struct Program {
    pub passes: Vec<(Pass, Bound)>,
    parameters: Uniforms,
}

impl Program {
    /// One with no passes yet.
    pub fn new(gpu: &Gpu) -> Self {
        Self { passes: Vec::new(), parameters: Uniforms::new::<u8>(gpu, "Program::parameters", &[]) }
    }

    /// A pass keeps its bind group for as long as it has the same place, shader and buffers.
    pub fn set_passes(&mut self, gpu: &Gpu, passes: Passes, bindings: &Bindings) -> Result<(), GpuError> {
        self.parameters.set(gpu, &passes.parameters);
        self.bind(gpu, passes.list, bindings)
    }

    /// For when a buffer has been replaced.
    pub fn rebind(&mut self, gpu: &Gpu, bindings: &Bindings) -> Result<(), GpuError> {
        self.bind(gpu, self.passes.iter().map(|(pass, _)| pass.clone()).collect(), bindings)
    }

    fn bind(&mut self, gpu: &Gpu, passes: Vec<Pass>, bindings: &Bindings) -> Result<(), GpuError> {
        let bind = |(place, pass): (usize, Pass)| {
            // A shader binds the slice as `part`, or as `parameters`, which starts with the part.
            let own = ["part", "parameters"].map(|name| (name, &self.parameters.buffer, pass.slice.clone()));
            let earlier = self.passes.get(place).map(|(_, bound)| bound);
            Bound::new(gpu, &pass.shader, &bindings.with_slices(own), earlier).map(|bound| (pass, bound))
        };
        self.passes = passes.into_iter().enumerate().map(bind).collect::<Result<_, _>>()?;
        Ok(())
    }
}

pub(super) fn record(
    encoder: &mut wgpu::CommandEncoder,
    passes: &[(Pass, Bound)],
    worms: WormCounts,
    timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
) {
    let mut compute =
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("Simulation::step"), timestamp_writes });
    for (pass, bound) in passes {
        bound.dispatch_workgroups(&mut compute, pass.workgroups(worms));
    }
}
