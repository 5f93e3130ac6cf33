//! The boids on the GPU: [`COLUMNS`] and the attributes.
//!
//! A boid's place in the buffers, its slot, changes at every step. Boids stay sorted by species and cell, so that
//! neighbours in space are neighbours in memory. The few columns that every search needs are arrays by slot. All others
//! are in the `store`, by row. A boid keeps its row for life, and in a fixed population that is its id.

mod accessors;
mod attributes;
mod constants;
mod id_ranges;
mod lives;
mod migration;
mod planes;
mod query;
mod roll;
mod store;
mod upload;

pub(super) use accessors::boid_constants;
pub(crate) use constants::{space, with_attributes};
pub(super) use migration::Migration;
pub(super) use planes::Planes;
pub(super) use roll::Roll;
pub(super) use store::Store;
pub(super) use upload::{in_world, wrapped};

use std::{collections::BTreeMap, mem::offset_of, ops::Range};

use crate::{
    gpu::{Bindings, Gpu, largest_buffer},
    scenario::{MAX_BOIDS, Scenario},
    simulation::{passes::Room, shared::Headcount},
    state::columns::{COLUMNS, Column, ColumnKind, Storage},
};
use {id_ranges::IdRanges, lives::Lives};

/// No buffer by slot has more bytes for a boid, which lets 8 million fit WebGPU's default limits.
pub(super) const MOST_BYTES_PER_SLOT: u64 = 16;

/// The most boids that a device with these limits holds, in 2D or 3D.
pub fn max_boids(limits: &wgpu::Limits) -> u32 {
    let widest = MOST_BYTES_PER_SLOT.max(4 * planes::built_in_planes() as u64);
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
    /// `array<u32>`. Where ids have 64 bits, these are the low 32.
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
    pub room: Room,
    /// Of a fixed population, for each segment.
    ids: IdRanges,
    /// Of one that can change.
    lives: Option<Lives>,
    dimensions: usize,
}

impl Population {
    /// With every buffer zeroed.
    fn empty(gpu: &Gpu, scenario: &Scenario, ids: IdRanges, room: Room) -> Self {
        let count: u64 = room.slots.iter().copied().map(u64::from).sum();
        let (dimensions, planes, mut by_slot) = (scenario.dimensions(), Planes::of(scenario), BTreeMap::new());
        let buffer = |name: &str, words: usize| {
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
            gpu.buffer(&format!("Population::{name}"), count * 4 * words as u64, usage)
        };
        for column in COLUMNS {
            by_slot
                .extend(column.storage.buffers().map(|name| (name, buffer(name, words_per_slot(column, dimensions)))));
        }
        by_slot.insert("ids", if planes.has_lives { buffer("ids", 1) } else { by_slot["rows"].clone() });
        let [positions, velocities, id_buffer, old_positions, old_velocities] =
            ["positions", "velocities", "ids", "old_positions", "old_velocities"].map(|name| by_slot[name].clone());
        let stride = 4 * dimensions.next_power_of_two() as u64;
        let drawable = FlockBuffers { positions, velocities, ids: id_buffer, old_positions, old_velocities, stride };
        let lives = planes.has_lives.then(|| Lives::empty(gpu, room.rows[0]));
        let store = Store::new(gpu, planes, room.rows.iter().sum());
        Self { drawable, by_slot, store, room, ids, lives, dimensions }
    }

    /// The same boids in other buffers, which must have room for them. It is for a population that can change.
    pub fn moved_into(&self, gpu: &Gpu, scenario: &Scenario, room: Room) -> Self {
        let (new, mut encoder) =
            (Self::empty(gpu, scenario, IdRanges::default(), room), gpu.encoder("Population::moved_into"));
        let words = |column| words_per_slot(column, self.dimensions) as u64;
        let buffers =
            COLUMNS.iter().flat_map(|column| column.storage.buffers().map(move |name| (name, 4 * words(column))));
        for (name, bytes) in buffers.chain([("ids", 4)]) {
            for (from, to) in self.slots().zip(new.slots()) {
                let [start, new_start, length] =
                    [from.start, to.start, from.len().min(to.len()) as u32].map(|slots| bytes * u64::from(slots));
                encoder.copy_buffer_to_buffer(&self.by_slot[name], start, &new.by_slot[name], new_start, length);
            }
        }
        gpu.queue().submit([encoder.finish()]);
        new.store.copy_from(gpu, &self.store);
        if let Some((lives, old)) = new.lives.as_ref().zip(self.lives.as_ref()) {
            lives.copy_from(gpu, old, new.slots());
        }
        new
    }

    /// Each segment's range. Where a population can change, the living fill only the first of it.
    pub fn slots(&self) -> impl Iterator<Item = Range<u32>> {
        self.room.slots.iter().scan(0, |end, slots| Some(std::mem::replace(end, *end + slots)..*end))
    }

    /// The ids of a species' members in a fixed population, in rising order.
    pub fn ids(&self, species: usize) -> impl Iterator<Item = u32> {
        self.ids.0.get(species).into_iter().flatten().cloned().flatten()
    }

    /// `None` where the population can change.
    pub fn fixed_roll(&self) -> Option<Roll> {
        let of_species = |(species, runs): (usize, &Vec<Range<u32>>)| {
            Vec::from_iter(runs.iter().map(|run| (run.start.into()..run.end.into(), species)))
        };
        self.lives.is_none().then(|| Roll::new(self.ids.0.iter().enumerate().flat_map(of_species)))
    }

    /// Each boid's row, by slot.
    pub fn rows(&self) -> &wgpu::Buffer {
        &self.by_slot["rows"]
    }

    /// Where a population can change.
    pub fn headcounts(&self) -> Option<&wgpu::Buffer> {
        self.lives.as_ref().map(|lives| &lives.headcounts)
    }

    /// Likewise, for each species, where its number of the living is.
    pub fn living_counts(&self) -> Option<Vec<(&wgpu::Buffer, u64)>> {
        let (headcounts, starts) =
            (self.headcounts()?, (offset_of!(Headcount, living)..).step_by(size_of::<Headcount>()));
        Some(starts.take(self.room.slots.len()).map(|start| (headcounts, start as u64)).collect())
    }

    pub fn bindings(&self) -> Bindings {
        let by_slot: Vec<_> = self.by_slot.iter().map(|(&name, buffer)| (name, buffer)).collect();
        let lives = self.lives.as_ref().map(Lives::bindings).unwrap_or_default();
        Bindings::from_pairs(&by_slot).and(&self.store.bindings()).and(&lives)
    }
}

/// The columns stored by slot, each with its buffer's name and its bit mask. The first has the rows in place of the ids.
fn slot_columns() -> impl Iterator<Item = (&'static Column, &'static str, u32)> {
    COLUMNS.iter().filter_map(|column| match column.storage {
        Storage::Slot { buffer, bits } => Some((column, buffer, bits)),
        Storage::Motion { buffer, .. } => Some((column, buffer, u32::MAX)),
        Storage::Store | Storage::Segment => None,
    })
}

/// An array of `vec3f` has a word of padding after each.
fn words_per_slot(column: &Column, dimensions: usize) -> usize {
    if column.kind == ColumnKind::Vector { dimensions.next_power_of_two() } else { 1 }
}
