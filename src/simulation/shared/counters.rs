//! The few words in which passes count, flag a fault and report on the inspected boid.

use std::{mem::offset_of, ops::Range};

use glam::{UVec2, UVec4, Vec3, Vec4};

use super::words::{from_words, words};
use crate::{
    gpu::{Bindings, Gpu, GpuError, Query, Readback, gpu_struct},
    scenario::{MAX_ATTRIBUTES, MAX_FIELDS, MAX_SPECIES, rule::MAX_FORCES},
    state::State,
    wgsl::from_shader,
};

const MOST_LISTED: usize = from_shader!("base/types", MOST_LISTED);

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
    lists_neighbours: u32,
    is_filled: u32,
    row: u32,
    forces: [Vec4; MAX_FORCES],
    attributes: [Vec4; MAX_ATTRIBUTES / 4],
    neighbours: [UVec4; MOST_LISTED / 4],
});

/// The most searches in a step.
pub(in crate::simulation) const MOST_SEARCHES: usize = from_shader!("base/types", MOST_SEARCHES);

gpu_struct!(Rationing in "base/types" {
    stalled: u32,
    drawn: u32,
    step: u32,
    fullest_cell: u32,
    // In rows, since an array of over 32 has no default.
    tallies: [[UVec2; 8]; MOST_SEARCHES / 8],
});

impl Rationing {
    /// How many of the `begun` steps have been taken. Only a browser reads a flock whose step may have stalled.
    pub fn steps_taken(&self, begun: u64) -> u64 {
        if self.stalled == 0 { begun } else { begun - u64::from((begun as u32).wrapping_sub(self.step)) }
    }

    /// The candidates of each search.
    pub fn tallies(&self) -> impl Iterator<Item = u64> {
        self.tallies.as_flattened().iter().copied().map(from_words)
    }
}

gpu_struct!(Counters in "base/types" {
    sampled: u32,
    most_sampled: u32,
    loop_was_cut: u32,
    logged: u32,
    worms_eaten: UVec2,
    catches: UVec2,
    deferred: [u32; MAX_SPECIES],
    not_finite: [u32; MAX_SPECIES],
    grew_not_finite: [u32; MAX_FIELDS],
    rationing: Rationing,
    report: Report,
});

/// [`Counters`] for each world. Only the first has a report.
#[derive(Debug)]
pub(in crate::simulation) struct CounterBuffer(wgpu::Buffer);

impl CounterBuffer {
    pub fn new(gpu: &Gpu, states: &[&State]) -> Self {
        let counters = |state: &&State| Counters {
            worms_eaten: words(state.worms_eaten),
            catches: words(state.catches),
            ..Counters::default()
        };
        let buffer = gpu.storage("CounterBuffer", (states.len() * size_of::<Counters>()) as u64);
        gpu.write(&buffer, 0, &states.iter().map(counters).collect::<Vec<_>>());
        Self(buffer)
    }

    /// For passes that are no part of a step.
    pub fn zeroed(gpu: &Gpu, worlds: usize) -> Self {
        Self(gpu.storage("CounterBuffer", (worlds * size_of::<Counters>()) as u64))
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("counters", &self.0)])
    }

    /// For when the rules that they are about have been replaced.
    pub fn forget_not_finite(&self, gpu: &Gpu) {
        let first = (offset_of!(Counters, not_finite) / size_of::<u32>()) as u64;
        gpu.write(&self.0, first, &[0_u32; MAX_SPECIES + MAX_FIELDS]);
    }

    /// Zeroes the field of [`Counters`] that is at `offset`.
    pub fn clear<Value>(&self, encoder: &mut wgpu::CommandEncoder, offset: usize) {
        encoder.clear_buffer(&self.0, offset as u64, Some(size_of::<Value>() as u64));
    }

    pub fn clear_tallies(&self, encoder: &mut wgpu::CommandEncoder, searches: Range<usize>) {
        let start = offset_of!(Counters, rationing.tallies) + searches.start * size_of::<UVec2>();
        encoder.clear_buffer(&self.0, start as u64, Some((searches.len() * size_of::<UVec2>()) as u64));
    }

    /// Where the inspected boid's report is.
    pub fn report(&self) -> (&wgpu::Buffer, u64) {
        (&self.0, offset_of!(Counters, report) as u64)
    }

    /// Reads `query` after what `encoder` holds, with each world's counters. Every read of a flock goes through here,
    /// so that none gives the result of a step that the driver has cut short.
    pub fn ask_with<T: 'static>(
        &self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        query: Query<T>,
    ) -> Readback<(T, Vec<Counters>)> {
        let all = Query::<Vec<Counters>>::values(&self.0, self.0.size() / size_of::<Counters>() as u64);
        query.and(all).ask_after(gpu, encoder).try_map(|(value, all)| {
            let is_sound = all.iter().all(|counters| counters.loop_was_cut == 0);
            if is_sound { Ok((value, all)) } else { Err(GpuError::LoopCutShort) }
        })
    }

    /// Likewise for the counters alone.
    pub fn ask(&self, gpu: &Gpu, encoder: wgpu::CommandEncoder) -> Readback<Vec<Counters>> {
        self.ask_with(gpu, encoder, Query::new(Vec::new(), |_| ())).map(|((), all)| all)
    }
}
