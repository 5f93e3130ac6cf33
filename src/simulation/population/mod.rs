//! The boids on the GPU: a buffer or a part of a record for each of [`COLUMNS`].
//!
//! A boid's place in the buffers, its slot, changes at every step. Boids stay sorted by species and cell, so that
//! neighbours in space are neighbours in memory.

mod accessors;
mod id_ranges;
mod migration;
mod transfer;

pub(super) use accessors::boid_constants;
pub(super) use migration::Migration;
pub(super) use transfer::in_world;

use std::{collections::BTreeMap, ops::Range};

use crate::{
    gpu::{Bindings, Gpu, largest_buffer},
    scenario::MAX_BOIDS,
    state::columns::{COLUMNS, Column, Kind, Storage},
};
use id_ranges::IdRanges;

/// No buffer by slot has more bytes for a boid, which lets 8 million fit WebGPU's default limits.
pub(super) const MOST_BYTES_PER_SLOT: u64 = 16;

/// The most boids that a device with these limits holds, in 2D or 3D.
pub fn max_boids(limits: &wgpu::Limits) -> u32 {
    let widest = MOST_BYTES_PER_SLOT.max(4 * record_words() as u64);
    (largest_buffer(limits) / widest).min(MAX_BOIDS.into()) as u32
}

/// The flock on the GPU, to draw from. Each buffer can be bound as storage or as a vertex buffer.
///
/// Element `i` of each is the same boid, but which boid that is changes at every step. Each species
/// fills one range: see [`Simulation::slots`](crate::Simulation::slots).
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
}

#[derive(Debug)]
pub(super) struct Population {
    /// The buffers of `by_slot` that the public API exposes for drawing.
    pub drawable: FlockBuffers,
    by_slot: BTreeMap<&'static str, wgpu::Buffer>,
    /// By world and id.
    records: wgpu::Buffer,
    /// For each segment.
    ids: IdRanges,
    /// One above each world's highest id.
    pub id_limits: Vec<u32>,
    dimensions: usize,
}

impl Population {
    /// With every buffer zeroed.
    fn empty(gpu: &Gpu, dimensions: usize, ids: IdRanges, id_limits: Vec<u32>) -> Self {
        let count: u64 = (0..ids.0.len()).map(|species| u64::from(ids.count(species))).sum();
        let mut by_slot = BTreeMap::new();
        for column in COLUMNS {
            let size = count * 4 * words_per_slot(column, dimensions) as u64;
            let mut add = |name| {
                let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
                by_slot.insert(name, gpu.buffer(&format!("Population::{name}"), size, usage));
            };
            match column.storage {
                Storage::Slot { buffer, .. } => add(buffer),
                Storage::Motion { buffer, old } => [buffer, old].into_iter().for_each(add),
                Storage::Record | Storage::Segment => {}
            }
        }
        let [positions, velocities, id_buffer, old_positions, old_velocities] =
            ["positions", "velocities", "ids", "old_positions", "old_velocities"].map(|name| by_slot[name].clone());
        let stride = 4 * dimensions.next_power_of_two() as u64;
        let drawable = FlockBuffers { positions, velocities, ids: id_buffer, old_positions, old_velocities, stride };
        let records =
            gpu.storage("Population::records", u64::from(id_limits.iter().sum::<u32>()) * 4 * record_words() as u64);
        Self { drawable, by_slot, records, ids, id_limits, dimensions }
    }

    /// Each segment's range.
    pub fn slots(&self) -> impl Iterator<Item = Range<u32>> {
        (0..self.ids.0.len()).scan(0, |end, species| {
            let first = std::mem::replace(end, *end + self.ids.count(species));
            Some(first..*end)
        })
    }

    /// The ids of a species' members, in rising order.
    pub fn ids(&self, species: usize) -> impl Iterator<Item = u32> {
        self.ids.0[species].iter().cloned().flatten()
    }

    /// Copies a column of one boid's record to a place in another buffer, if there can be such a boid.
    pub fn copy_from_record(&self, encoder: &mut wgpu::CommandEncoder, id: u32, name: &str, to: (&wgpu::Buffer, u64)) {
        for (column, offset) in record_columns().filter(|(column, _)| column.name == name && id < self.id_limits[0]) {
            let word = id as usize * record_words() + offset;
            encoder.copy_buffer_to_buffer(&self.records, 4 * word as u64, to.0, to.1, 4 * column.words() as u64);
        }
    }

    pub fn bindings(&self) -> Bindings {
        let by_slot: Vec<_> = self.by_slot.iter().map(|(&name, buffer)| (name, buffer)).collect();
        Bindings::from_pairs(&by_slot).with("records", &self.records)
    }
}

/// The columns stored in records, each with its word offset in a record.
fn record_columns() -> impl Iterator<Item = (&'static Column, usize)> {
    let columns = COLUMNS.iter().filter(|column| column.storage == Storage::Record);
    columns.scan(0, |end, column| Some((column, std::mem::replace(end, *end + column.words()))))
}

fn record_words() -> usize {
    record_columns().map(|(column, _)| column.words()).sum()
}

/// An array of `vec3f` has a word of padding after each.
fn words_per_slot(column: &Column, dimensions: usize) -> usize {
    if column.kind == Kind::Vector { dimensions.next_power_of_two() } else { 1 }
}
