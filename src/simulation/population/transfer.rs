//! Boids to the GPU and back, a column at a time.

use std::ops::Range;

use super::{
    IdRanges, Population,
    store::{first_attribute, stored_columns},
    words_per_slot,
};
use crate::{
    cores,
    gpu::{Gpu, Query},
    scenario::{Edges, Scenario},
    simulation::shared::{NEIGHBOUR_BITS, NONE},
    state::{
        Boid, State,
        columns::{COLUMNS, Column, Storage, Words},
    },
};

/// Boids go up this many at a time, so that a large flock is never in a staging buffer whole.
const UPLOAD_CHUNK: usize = 1 << 20;
/// Boids are decoded this many at a time, so that they stay in the cache from one column to the next.
const DECODE_CHUNK: usize = 512;

impl Population {
    /// Each state's boids are in id order. The worlds have the same attributes.
    pub fn new(gpu: &Gpu, scenarios: &[Scenario], states: &[&State]) -> Result<Self, String> {
        let worlds = || scenarios.iter().zip(states);
        let ids = IdRanges(
            worlds().flat_map(|(scenario, state)| IdRanges::new(scenario.species.len(), &state.boids).0).collect(),
        );
        let id_limits = states.iter().map(|state| state.id_limit()).collect();
        let population = Self::empty(gpu, &scenarios[0], ids, id_limits);
        let (mut first_slots, mut first_id) = (population.slots().map(|slots| slots.start), 0);
        for (scenario, state) in worlds() {
            let next_slots = first_slots.by_ref().take(scenario.species.len()).collect();
            population.write_world(gpu, scenario, &state.boids, next_slots, first_id);
            for (place, values) in state.attribute_columns(scenario)?.iter().enumerate() {
                let mut by_id = vec![0; state.id_limit() as usize];
                for (boid, value) in state.boids.iter().zip(values.iter()) {
                    by_id[boid.id as usize] = value.to_bits();
                }
                population.store.write(gpu, first_attribute() + place, first_id, &by_id);
            }
            first_id += state.id_limit();
        }
        drop(first_slots);
        population.forget_last_step(gpu);
        Ok(population)
    }

    /// `next_slots` has each species' first.
    fn write_world(&self, gpu: &Gpu, scenario: &Scenario, boids: &[Boid], mut next_slots: Vec<u32>, first_id: u32) {
        let dimensions = self.dimensions;
        for chunk in boids.chunks(UPLOAD_CHUNK) {
            for (species, slot) in next_slots.iter_mut().enumerate() {
                let of_part = |part: &[Boid]| {
                    let members = part.iter().filter(|boid| boid.species == species);
                    let members: Vec<Boid> = members.map(|boid| in_world(scenario, *boid)).collect();
                    (members.len() as u32, slot_words(&members, dimensions))
                };
                for (count, words) in cores::map_parts(chunk, of_part) {
                    self.write_words(gpu, *slot, &words);
                    *slot += count;
                }
            }
            // A new buffer is zeroed, and ids may lie far apart.
            let has_stored = |part: &[Boid]| {
                stored_columns().any(|(column, _)| part.iter().any(|boid| (column.get)(boid) != Words::default()))
            };
            if cores::map_parts(chunk, has_stored).contains(&true) {
                self.write_stored(gpu, first_id, chunk);
            }
            if chunk.len() == UPLOAD_CHUNK {
                gpu.queue().submit([]);
            }
        }
    }

    /// Writes `boids` to the slots from `first` on.
    pub(super) fn write_slots(&self, gpu: &Gpu, first: u32, boids: &[Boid]) {
        self.write_words(gpu, first, &slot_words(boids, self.dimensions));
    }

    fn write_words(&self, gpu: &Gpu, first: u32, words: &[Vec<u32>]) {
        for ((column, buffer, _), words) in slot_columns().zip(words) {
            gpu.write(&self.by_slot[buffer], u64::from(first) * words_per_slot(column, self.dimensions) as u64, words);
        }
    }

    /// Writes the built-in columns of the store. `boids` are in id order, and the ids between theirs are cleared.
    pub(super) fn write_stored(&self, gpu: &Gpu, first_id: u32, boids: &[Boid]) {
        let (Some(first), Some(last)) = (boids.first(), boids.last()) else { return };
        let mut words = vec![0; (last.id + 1 - first.id) as usize];
        for (column, planes) in stored_columns() {
            for (word, plane) in planes.enumerate() {
                boids.iter().for_each(|boid| words[(boid.id - first.id) as usize] = (column.get)(boid)[word]);
                self.store.write(gpu, plane, first_id + first.id, &words);
            }
        }
    }

    /// Sets the old positions and velocities to the current ones, so that interpolation works before the first step.
    pub(super) fn forget_last_step(&self, gpu: &Gpu) {
        let mut encoder = gpu.encoder("Population::forget_last_step");
        for column in COLUMNS {
            if let Storage::Motion { buffer, old } = column.storage {
                encoder.copy_buffer_to_buffer(&self.by_slot[buffer], 0, &self.by_slot[old], 0, None);
            }
        }
        gpu.queue().submit([encoder.finish()]);
    }

    /// A state with only the boids and their attributes. A target is still a worm's number.
    pub fn query(&self) -> Query<State> {
        let (slots, dimensions): (Vec<_>, _) = (self.slots().collect(), self.dimensions);
        let (names, id_limit) = (self.store.planes.attributes.clone(), self.id_limits[0] as usize);
        let buffers = slot_columns().map(|(_, buffer, _)| &self.by_slot[buffer]);
        let parts = buffers.map(|buffer| (buffer.clone(), buffer.size())).chain([self.store.part_by_id()]);
        Query::new(parts.collect(), move |bytes| {
            let (by_slot, store) = (&bytes[..bytes.len() - 1], bytes[bytes.len() - 1].as_chunks().0);
            let word_of = |plane: usize, boid: &Boid| u32::from_le_bytes(store[plane * id_limit + boid.id as usize]);
            let order = slots_by_id(by_slot[0], id_limit, 0..slots.last().map_or(0, |slots| slots.end));
            let of_species =
                |slot: &u32| Boid { species: slots.partition_point(|slots| slots.end <= *slot), ..Boid::default() };
            let boids = cores::collect(order.len(), |part| {
                let mut boids = Vec::with_capacity(part.len());
                for slots in order[part].chunks(DECODE_CHUNK) {
                    let first = boids.len();
                    boids.extend(slots.iter().map(of_species));
                    fill_from_slots(&mut boids[first..], slots, by_slot, dimensions);
                    fill_from_store(&mut boids[first..], word_of);
                }
                boids
            });
            let values = |plane| boids.iter().map(|boid| f32::from_bits(word_of(plane, boid))).collect();
            let attributes = names.into_iter().zip((first_attribute()..).map(values)).collect();
            State { boids, attributes, ..State::default() }
        })
    }

    /// For each of some worlds and species, its boids in id order. `buffers` are its own or a sorted copy of them.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn query_individuals(
        &self,
        super::FlockBuffers { positions, velocities, ids, .. }: &super::FlockBuffers,
        wanted: &[(usize, usize)],
    ) -> Query<Vec<Vec<crate::state::Individual>>> {
        let (segments, dimensions): (Vec<_>, _) = (self.slots().collect(), self.dimensions);
        let per_world = segments.len() / self.id_limits.len();
        let part = |&(world, species): &(usize, usize)| (world, segments[world * per_world + species].clone());
        self.query_vectors(ids, [positions, velocities], &Vec::from_iter(wanted.iter().map(part))).map(move |parts| {
            let vector = |own: &[f32]| glam::Vec3::new(own[0], own[1], own.get(2).map_or(0.0, |&z| z)).as_dvec3();
            let individual = |(position, velocity): (&[f32], &[f32])| crate::state::Individual {
                position: vector(position),
                velocity: Some(vector(velocity)),
            };
            let individuals = |[positions, velocities]: [Vec<f32>; 2]| {
                positions.chunks(dimensions).zip(velocities.chunks(dimensions)).map(individual).collect()
            };
            parts.into_iter().map(individuals).collect()
        })
    }

    /// For each of some ranges of a world's slots, the components in each of some `buffers` of vectors, in id order.
    pub fn query_vectors<const N: usize>(
        &self,
        ids: &wgpu::Buffer,
        buffers: [&wgpu::Buffer; N],
        parts: &[(usize, Range<u32>)],
    ) -> Query<Vec<[Vec<f32>; N]>> {
        let parts: Vec<_> = parts.iter().map(|(world, slots)| (self.id_limits[*world], slots.clone())).collect();
        let (buffers, dimensions) = ([ids].into_iter().chain(buffers), self.dimensions);
        Query::new(buffers.map(|buffer| (buffer.clone(), buffer.size())).collect(), move |bytes| {
            let part = |(id_limit, slots): (u32, _)| {
                let order = slots_by_id(bytes[0], id_limit as usize, slots);
                let gather = if dimensions == 2 { gather::<2, 8> } else { gather::<3, 16> };
                std::array::from_fn(|index| gather(bytes[index + 1], &order))
            };
            parts.into_iter().map(part).collect()
        })
    }

    /// The sum of all boids' neighbour counts.
    pub fn query_neighbours(&self) -> Query<u64> {
        let senses = &self.by_slot["senses"];
        let count = |word: u32| u64::from(word & NEIGHBOUR_BITS);
        Query::values(senses, senses.size() / 4).map(move |words| words.into_iter().map(count).sum())
    }
}

/// The columns stored by slot, each with its buffer's name and its bit mask. The id comes first.
fn slot_columns() -> impl Iterator<Item = (&'static Column, &'static str, u32)> {
    COLUMNS.iter().filter_map(|column| match column.storage {
        Storage::Slot { buffer, bits } => Some((column, buffer, bits)),
        Storage::Motion { buffer, .. } => Some((column, buffer, u32::MAX)),
        Storage::Store | Storage::Segment => None,
    })
}

/// What each of `slot_columns` holds for these boids.
fn slot_words(boids: &[Boid], dimensions: usize) -> Vec<Vec<u32>> {
    let of_column = |(column, ..): (&Column, _, _)| {
        let (stride, length) = (words_per_slot(column, dimensions), column.words().min(dimensions));
        let mut words = vec![0; boids.len() * stride];
        for (own, boid) in words.chunks_exact_mut(stride).zip(boids) {
            own[..length].copy_from_slice(&(column.get)(boid)[..length]);
        }
        words
    };
    slot_columns().map(of_column).collect()
}

fn gather<const DIMENSIONS: usize, const STRIDE: usize>(bytes: &[u8], slots: &[u32]) -> Vec<f32> {
    let vectors = bytes.as_chunks::<STRIDE>().0;
    let vector = |&slot: &u32| -> [f32; DIMENSIONS] {
        std::array::from_fn(|axis| f32::from_le_bytes(vectors[slot as usize].as_chunks().0[axis]))
    };
    slots.iter().map(vector).collect::<Vec<_>>().into_flattened()
}

/// Some slots, in the order of their `ids`, which are below `id_limit`.
fn slots_by_id(ids: &[u8], id_limit: usize, range: Range<u32>) -> Vec<u32> {
    let mut slots = vec![NONE; id_limit];
    for (slot, &id) in range.clone().zip(&ids.as_chunks().0[range.start as usize..]) {
        slots[u32::from_le_bytes(id) as usize] = slot;
    }
    slots.retain(|&slot| slot != NONE);
    slots
}

/// `by_slot` has the bytes of each of `slot_columns`.
fn fill_from_slots(boids: &mut [Boid], slots: &[u32], by_slot: &[&[u8]], dimensions: usize) {
    for ((column, _, bits), bytes) in slot_columns().zip(by_slot) {
        let (stride, length) = (words_per_slot(column, dimensions), column.words().min(dimensions));
        for (&slot, boid) in slots.iter().zip(&mut *boids) {
            (column.set)(boid, words_at(bytes, slot as usize * stride, length).map(|word| word & bits));
        }
    }
}

/// The boids have their ids already.
fn fill_from_store(boids: &mut [Boid], word_of: impl Fn(usize, &Boid) -> u32) {
    for (column, planes) in stored_columns() {
        for boid in &mut *boids {
            let word = |index| if index < planes.len() { word_of(planes.start + index, boid) } else { 0 };
            (column.set)(boid, std::array::from_fn(word));
        }
    }
}

fn words_at(bytes: &[u8], first: usize, length: usize) -> Words {
    std::array::from_fn(|index| if index < length { u32::from_le_bytes(bytes.as_chunks().0[first + index]) } else { 0 })
}

/// Wraps a boid into a wrapping world. `offset_to` in the shaders is right only for positions inside the world.
pub(in crate::simulation) fn in_world(scenario: &Scenario, mut boid: Boid) -> Boid {
    for (axis, &side) in scenario.world.size.iter().enumerate() {
        if !(0.0..side as f32).contains(&boid.position[axis]) && scenario.world.edges_along(axis) == Edges::Wrap {
            // Just below zero, the first remainder rounds to `side` itself.
            boid.position[axis] = boid.position[axis].rem_euclid(side as f32) % side as f32;
        }
    }
    boid
}
