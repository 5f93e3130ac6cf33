//! The sizes of a step's dispatches, which `shaders/gate.wesl` fits to the living, and zeroes once the step has stalled.

use glam::UVec3;

use super::policy::Call;
use crate::{
    gpu::{Bindings, Bound, Constants, Gpu, GpuError, Shader, Staging, gpu_struct},
    scenario::MAX_SPECIES,
    wgsl::Flag,
};

/// The workgroups of one dispatch along x, y and z.
const GRANTED_BYTES: usize = size_of::<UVec3>();

gpu_struct!(Wanted in "gate" {
    workgroups: UVec3,
    species: u32,
    boids_per_workgroup: u32,
    more_boids: u32,
    _padding: [u32; 2],
});

gpu_struct!(Limits in "gate" {
    most_living: [u32; MAX_SPECIES],
    fullest_cell: u32,
    place: u32,
    _padding: [u32; 2],
});

#[derive(Debug)]
pub(super) struct Gate {
    wanted: wgpu::Buffer,
    granted: wgpu::Buffer,
    limits: wgpu::Buffer,
    /// What `wanted` and `limits` hold.
    written: [Vec<u8>; 2],
    bound: [Bound; 2],
    pub passes: usize,
}

impl Gate {
    pub fn shaders(has_turnover: bool) -> [Shader; 2] {
        let constants = Constants::default().flag(Flag::TURNOVER, has_turnover);
        ["gate", "gate_sort"].map(|name| Shader::compute("gate", name, constants.clone()).named("gate"))
    }

    /// For this many passes. `bindings` are the simulation's.
    pub fn new(gpu: &Gpu, passes: usize, has_turnover: bool, bindings: &Bindings) -> Result<Self, GpuError> {
        let wanted = gpu.storage("Gate::wanted", (passes * size_of::<Wanted>()) as u64);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let granted = gpu.buffer("Gate::granted", (passes * GRANTED_BYTES) as u64, usage);
        let limits = gpu.uniform("Gate::limits", &Limits::default());
        let own = Bindings::from_pairs(&[("wanted", &wanted), ("granted", &granted), ("limits", &limits)]);
        let [gate, gate_sort] =
            Self::shaders(has_turnover).map(|shader| Bound::new(gpu, &shader, &bindings.and(&own), None));
        let (written, bound) = (Default::default(), [gate?, gate_sort?]);
        Ok(Self { wanted, granted, limits, written, bound, passes })
    }

    /// Records a write of what has changed since the last step.
    pub fn upload(
        &mut self,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
        wanted: &[Wanted],
        limits: Limits,
    ) {
        let parts = [(&self.wanted, bytemuck::cast_slice(wanted)), (&self.limits, bytemuck::bytes_of(&limits))];
        for ((buffer, bytes), written) in parts.into_iter().zip(&mut self.written) {
            if written != bytes {
                staging.upload(encoder, buffer, 0, bytes);
                bytes.clone_into(written);
            }
        }
    }

    /// `passes` gives the pass at a place.
    pub fn dispatch<'a>(&self, compute: &mut wgpu::ComputePass<'_>, call: Call, passes: impl Fn(usize) -> &'a Bound) {
        match call {
            Call::Gate => self.bound[0].dispatch_threads(compute, 1),
            Call::SortGate => self.bound[1].dispatch_threads(compute, 1),
            Call::Pass { place, .. } => {
                passes(place).dispatch_indirect(compute, &self.granted, (place * GRANTED_BYTES) as u64)
            }
        }
    }
}
