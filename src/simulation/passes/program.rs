//! A step's passes, compiled and bound to their buffers.

use super::pass::{Pass, Ration};
use crate::gpu::{Bindings, Bound, Gpu, GpuError, Staging, Uniforms};

/// Every adapter can bind a uniform buffer at the multiples of this.
const SLICE_ALIGNMENT: usize = 256;

#[derive(Debug)]
pub(in crate::simulation) struct Program {
    pub passes: Vec<(Pass, Bound)>,
    parameters: Uniforms,
}

impl Program {
    /// One with no passes yet.
    pub fn new(gpu: &Gpu) -> Self {
        Self { passes: Vec::new(), parameters: Uniforms::new::<u8>(gpu, "Program::parameters", &[]) }
    }

    /// A pass keeps its bind group for as long as it has the same place, shader and buffers.
    pub fn set_passes(&mut self, gpu: &Gpu, passes: Vec<Pass>, bindings: &Bindings) -> Result<(), GpuError> {
        self.parameters.set(gpu, &slices_of(&passes));
        self.bind(gpu, passes, bindings)
    }

    /// Records a change of the numbers alone. `passes` have the shaders of its own.
    pub fn upload_parameters(&mut self, staging: &mut Staging, encoder: &mut wgpu::CommandEncoder, passes: Vec<Pass>) {
        debug_assert!(passes.iter().map(|pass| &pass.shader).eq(self.passes.iter().map(|(pass, _)| &pass.shader)));
        self.parameters.upload(staging, encoder, 0, &slices_of(&passes));
        self.passes.iter_mut().zip(passes).for_each(|((own, _), pass)| own.parameters = pass.parameters);
    }

    /// Records a change of the ration of the pass at `place`, unless it has that one.
    pub fn upload_ration(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        place: usize,
        ration: &Ration,
    ) {
        let (ration, (earlier, rest)) = (bytemuck::bytes_of(ration), self.passes.split_at_mut(place));
        let pass = &mut rest[0].0;
        if pass.rations().any(|bytes| pass.parameters[bytes] != *ration) {
            pass.rations().for_each(|bytes| pass.parameters[bytes].copy_from_slice(ration));
            let start = earlier.iter().map(|(pass, _)| pass.parameters.len().next_multiple_of(SLICE_ALIGNMENT)).sum();
            self.parameters.upload(staging, encoder, start, &pass.parameters);
        }
    }

    /// Records each pass as one dispatch. `filled` is the worst work that `encoder` holds, and before that would pass
    /// `capacity` it is submitted and replaced.
    pub fn record_within(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, capacity: f64, filled: &mut f64) {
        let mut passes = self.passes.iter().peekable();
        while passes.peek().is_some() {
            let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            while let Some((pass, bound)) =
                passes.next_if(|(pass, _)| *filled == 0.0 || *filled + pass.work.worst() <= capacity)
            {
                bound.dispatch_workgroups(&mut compute, pass.workgroups(&[]), pass.worlds);
                *filled += pass.work.worst();
            }
            drop(compute);
            if passes.peek().is_some() {
                gpu.queue().submit([std::mem::replace(encoder, gpu.encoder("Program::record")).finish()]);
                *filled = 0.0;
            }
        }
    }

    /// For when a buffer has been replaced.
    pub fn rebind(&mut self, gpu: &Gpu, bindings: &Bindings) -> Result<(), GpuError> {
        self.bind(gpu, self.passes.iter().map(|(pass, _)| pass.clone()).collect(), bindings)
    }

    fn bind(&mut self, gpu: &Gpu, passes: Vec<Pass>, bindings: &Bindings) -> Result<(), GpuError> {
        let mut slice = 0..0;
        let bind = |(place, pass): (usize, Pass)| {
            slice = slice.end..slice.end + pass.parameters.len().next_multiple_of(SLICE_ALIGNMENT) as u64;
            let own = ["parameters", "all_parameters"].map(|name| (name, &self.parameters.buffer, slice.clone()));
            let earlier = self.passes.get(place).map(|(_, bound)| bound);
            Bound::new(gpu, &pass.shader, &bindings.with_slices(own).with_aliases(pass.aliases), earlier)
                .map(|bound| (pass, bound))
        };
        self.passes = passes.into_iter().enumerate().map(bind).collect::<Result<_, _>>()?;
        Ok(())
    }
}

fn slices_of(passes: &[Pass]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for pass in passes {
        bytes.extend(&pass.parameters);
        bytes.resize(bytes.len().next_multiple_of(SLICE_ALIGNMENT), 0);
    }
    bytes
}
