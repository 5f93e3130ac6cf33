//! The few words in which passes count, flag a fault and report on the inspected boid.

use std::mem::offset_of;

use glam::{UVec2, Vec3, Vec4};

use super::words::words;
use crate::{
    gpu::{Bindings, Gpu, Query, gpu_struct},
    scenario::rule::MAX_FORCES,
    state::State,
};

gpu_struct!(Report in "base/types" {
    position: Vec3,
    id: u32,
    velocity: Vec3,
    species: u32,
    new_position: Vec3,
    senses: u32,
    new_velocity: Vec3,
    fed: u32,
    farthest: f32,
    farthest_id: u32,
    is_filled: u32,
    _padding: u32,
    forces: [Vec4; MAX_FORCES],
});

gpu_struct!(Counters in "base/types" {
    sampled: u32,
    most_sampled: u32,
    loop_was_cut: u32,
    logged: u32,
    worms_eaten: UVec2,
    catches: UVec2,
    candidates: UVec2,
    _padding: [u32; 2],
    report: Report,
});

#[derive(Debug)]
pub(super) struct CounterBuffer(wgpu::Buffer);

impl CounterBuffer {
    pub fn new(gpu: &Gpu, state: &State) -> Self {
        let buffer = gpu.storage("CounterBuffer", size_of::<Counters>() as u64);
        let (worms_eaten, catches) = (words(state.worms_eaten), words(state.catches));
        gpu.write(&buffer, 0, &[Counters { worms_eaten, catches, ..Counters::default() }]);
        Self(buffer)
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("counters", &self.0)])
    }

    pub fn begin_step(&self, encoder: &mut wgpu::CommandEncoder, is_inspecting: bool) {
        self.clear::<u32>(encoder, offset_of!(Counters, sampled));
        if is_inspecting {
            self.clear::<Report>(encoder, offset_of!(Counters, report));
        }
    }

    /// Zeroes the field of [`Counters`] that is at `offset`.
    pub fn clear<Field>(&self, encoder: &mut wgpu::CommandEncoder, offset: usize) {
        encoder.clear_buffer(&self.0, offset as u64, Some(size_of::<Field>() as u64));
    }

    /// Copies the inspected boid's report to the start of `target`.
    pub fn copy_report(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(
            &self.0,
            offset_of!(Counters, report) as u64,
            target,
            0,
            size_of::<Report>() as u64,
        );
    }

    pub fn query(&self) -> Query<Counters> {
        Query::value(&self.0)
    }
}
