//! The buffers that hold the state.
//!
//! A boid's place in them, its slot, changes at every step: boids stay sorted by species and cell, so
//! that neighbours in space are neighbours in memory. No buffer has more than 16 bytes for a boid,
//! which lets 8 million fit WebGPU's default limits.

use glam::Vec3;

use super::records::{Counters, Entry, Memory, Step, Worm};
use crate::{
    gpu::{Bindings, Gpu},
    scenario::MAX_BOIDS,
    state::Boid,
};

const WIDEST_RECORD: u64 = 16;
const FIRST_WORM_CAPACITY: u32 = 64;

/// The most boids that a device with these limits holds, in 2D or 3D.
pub fn max_boids(limits: &wgpu::Limits) -> u32 {
    (largest_buffer(limits) / WIDEST_RECORD).min(MAX_BOIDS.into()) as u32
}

pub(crate) fn largest_buffer(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

/// The flock on the GPU, to draw from. Each buffer can be bound as storage or as a vertex buffer.
///
/// Element `i` of each is the same boid, but which boid that is changes at every step. Each species
/// fills one range: see [`Simulation::slots`](super::Simulation::slots).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FlockBuffers {
    /// `array<vec2f>`, or in 3D `array<vec3f>`.
    pub positions: wgpu::Buffer,
    /// As `positions`.
    pub velocities: wgpu::Buffer,
    /// `array<u32>`.
    pub ids: wgpu::Buffer,
    /// Positions before the last step, to interpolate from.
    pub old_positions: wgpu::Buffer,
    /// Velocities before the last step.
    pub old_velocities: wgpu::Buffer,
    /// The bytes from one position or velocity to the next: 8, or in 3D 16.
    pub stride: u64,
    pub(crate) senses: wgpu::Buffer,
    pub(crate) memories: wgpu::Buffer,
    tickets: wgpu::Buffer,
    keys: wgpu::Buffer,
}

impl FlockBuffers {
    /// For `count` boids whose ids are below `id_limit`.
    pub(super) fn new(gpu: &Gpu, dimensions: usize, count: u64, id_limit: u32) -> Self {
        let stride = if dimensions == 2 { 8 } else { 16 };
        let drawable =
            |label, stride| gpu.buffer(label, count * stride, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX);
        Self {
            positions: drawable("FlockBuffers::positions", stride),
            velocities: drawable("FlockBuffers::velocities", stride),
            ids: drawable("FlockBuffers::ids", 4),
            old_positions: drawable("FlockBuffers::old_positions", stride),
            old_velocities: drawable("FlockBuffers::old_velocities", stride),
            stride,
            senses: gpu.storage("FlockBuffers::senses", count * 4),
            memories: gpu.storage("FlockBuffers::memories", u64::from(id_limit) * size_of::<Memory>() as u64),
            tickets: gpu.storage("FlockBuffers::tickets", count * 4),
            keys: gpu.storage("FlockBuffers::keys", count * WIDEST_RECORD),
        }
    }

    /// Writes `boids` to the slots from `first` on.
    pub(super) fn write(&self, gpu: &Gpu, first: u64, boids: &[Boid]) {
        let floats = self.stride as usize / size_of::<f32>();
        let vectors = |of: fn(&Boid) -> Vec3| -> Vec<f32> {
            boids.iter().flat_map(|boid| of(boid).extend(0.0).to_array().into_iter().take(floats)).collect()
        };
        gpu.write(&self.positions, first * floats as u64, &vectors(|boid| boid.position));
        gpu.write(&self.velocities, first * floats as u64, &vectors(|boid| boid.velocity));
        gpu.write(&self.ids, first, &boids.iter().map(|boid| boid.id).collect::<Vec<_>>());
        gpu.write(&self.senses, first, &boids.iter().map(|boid| boid.neighbours).collect::<Vec<_>>());
    }

    /// Until a step is taken, the flock has not moved.
    pub(super) fn forget_last_step(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(&self.positions, 0, &self.old_positions, 0, None);
        encoder.copy_buffer_to_buffer(&self.velocities, 0, &self.old_velocities, 0, None);
    }

    fn named(&self) -> [(&'static str, &wgpu::Buffer); 9] {
        [
            ("positions", &self.positions),
            ("velocities", &self.velocities),
            ("ids", &self.ids),
            ("old_positions", &self.old_positions),
            ("old_velocities", &self.old_velocities),
            ("senses", &self.senses),
            ("memories", &self.memories),
            ("tickets", &self.tickets),
            ("keys", &self.keys),
        ]
    }
}

/// All that outlives a change of scenario.
#[derive(Debug)]
pub(crate) struct Buffers {
    pub flock: FlockBuffers,
    /// A ring whose length is a power of two.
    pub worms: wgpu::Buffer,
    pub step: wgpu::Buffer,
    pub counters: wgpu::Buffer,
    pub event_log: wgpu::Buffer,
}

impl Buffers {
    pub fn new(gpu: &Gpu, flock: FlockBuffers, worms: u32) -> Self {
        Self {
            flock,
            worms: worm_ring(gpu, worms),
            step: gpu.uniform("Buffers::step", &Step::default()),
            counters: gpu.storage("Buffers::counters", size_of::<Counters>() as u64),
            event_log: gpu.storage("Buffers::event_log", 0),
        }
    }

    pub fn bindings(&self) -> Bindings {
        // Each boid's acceleration builds up where its new velocity will go.
        Bindings::from_pairs(&self.flock.named())
            .with("accelerations", &self.flock.velocities)
            .with("worms", &self.worms)
            .with("step", &self.step)
            .with("counters", &self.counters)
            .with("event_log", &self.event_log)
    }

    pub fn bytes(&self) -> u64 {
        self.flock.named().iter().map(|(_, buffer)| buffer.size()).sum::<u64>()
            + self.worms.size()
            + self.event_log.size()
    }

    pub fn worm_capacity(&self) -> u32 {
        (self.worms.size() / size_of::<Worm>() as u64) as u32
    }

    pub fn log_capacity(&self) -> u64 {
        self.event_log.size() / size_of::<Entry>() as u64
    }

    /// The new ring is the old one over and over, which leaves each worm at its number modulo the new length.
    pub fn grow_worms(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, worms: u32) {
        let ring = worm_ring(gpu, worms);
        for offset in (0..ring.size()).step_by(self.worms.size() as usize) {
            encoder.copy_buffer_to_buffer(&self.worms, 0, &ring, offset, self.worms.size());
        }
        self.worms = ring;
    }

    pub fn grow_log(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, entries: u64) {
        let log = gpu.storage("Buffers::event_log", entries * size_of::<Entry>() as u64);
        encoder.copy_buffer_to_buffer(&self.event_log, 0, &log, 0, self.event_log.size());
        self.event_log = log;
    }
}

fn worm_ring(gpu: &Gpu, worms: u32) -> wgpu::Buffer {
    let capacity = worms.max(FIRST_WORM_CAPACITY).next_power_of_two();
    gpu.storage("Buffers::worms", u64::from(capacity) * size_of::<Worm>() as u64)
}
