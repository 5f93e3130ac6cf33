//! The boids on the GPU: [`COLUMNS`] and the attributes.
//!
//! A boid's place in the buffers, its slot, changes at every step. Boids stay sorted by species and cell, so that
//! neighbours in space are neighbours in memory. The few columns that every search needs are arrays by slot. All others
//! are in the `store`, by id.

mod accessors;
mod attributes;
mod constants;
mod id_ranges;
mod migration;
mod store;
mod transfer;

pub(super) use accessors::boid_constants;
pub(crate) use constants::space;
pub(super) use migration::Migration;
pub(super) use store::{Planes, Store};
pub(super) use transfer::in_world;

use std::{collections::BTreeMap, ops::Range};

use crate::{
    gpu::{Bindings, Gpu, largest_buffer},
    scenario::{MAX_BOIDS, Scenario},
    state::columns::{COLUMNS, Column, ColumnKind},
};
use id_ranges::IdRanges;

/// No buffer by slot has more bytes for a boid, which lets 8 million fit WebGPU's default limits.
pub(super) const MOST_BYTES_PER_SLOT: u64 = 16;

/// The most boids that a device with these limits holds, in 2D or 3D.
pub fn max_boids(limits: &wgpu::Limits) -> u32 {
    let widest = MOST_BYTES_PER_SLOT.max(4 * store::first_attribute() as u64);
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
    pub store: Store,
    /// For each segment.
    ids: IdRanges,
    /// One above each world's highest id.
    pub id_limits: Vec<u32>,
    dimensions: usize,
}

impl Population {
    /// With every buffer zeroed.
    fn empty(gpu: &Gpu, scenario: &Scenario, ids: IdRanges, id_limits: Vec<u32>) -> Self {
        let count: u64 = (0..ids.0.len()).map(|species| u64::from(ids.count(species))).sum();
        let (dimensions, mut by_slot) = (scenario.dimensions(), BTreeMap::new());
        for column in COLUMNS {
            let size = count * 4 * words_per_slot(column, dimensions) as u64;
            for name in column.storage.buffers() {
                let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
                by_slot.insert(name, gpu.buffer(&format!("Population::{name}"), size, usage));
            }
        }
        let [positions, velocities, id_buffer, old_positions, old_velocities] =
            ["positions", "velocities", "ids", "old_positions", "old_velocities"].map(|name| by_slot[name].clone());
        let stride = 4 * dimensions.next_power_of_two() as u64;
        let drawable = FlockBuffers { positions, velocities, ids: id_buffer, old_positions, old_velocities, stride };
        let store = Store::new(gpu, Planes::of(scenario), id_limits.iter().sum());
        Self { drawable, by_slot, store, ids, id_limits, dimensions }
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

    pub fn bindings(&self) -> Bindings {
        let by_slot: Vec<_> = self.by_slot.iter().map(|(&name, buffer)| (name, buffer)).collect();
        Bindings::from_pairs(&by_slot).and(&self.store.bindings())
    }
}

/// An array of `vec3f` has a word of padding after each.
fn words_per_slot(column: &Column, dimensions: usize) -> usize {
    if column.kind == ColumnKind::Vector { dimensions.next_power_of_two() } else { 1 }
}
