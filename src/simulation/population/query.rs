//! Boids back from the GPU.

use std::ops::Range;

use super::{
    Population,
    lives::{id_in, life_in},
    planes::stored_columns,
    slot_columns, words_per_slot,
};
use crate::{
    cores,
    gpu::Query,
    simulation::shared::{Headcounts, NEIGHBOUR_BITS, NONE, from_words},
    state::{Boid, State, Turnover, columns::Words},
};

/// Boids are decoded this many at a time, so that they stay in the cache from one column to the next.
const DECODE_CHUNK: usize = 512;

impl Population {
    /// `None` for a fixed population.
    pub fn query_headcounts(&self) -> Query<Option<Headcounts>> {
        self.lives.as_ref().map_or_else(|| Query::new(Vec::new(), |_| None), |lives| lives.query_headcounts().map(Some))
    }

    /// Reads `parts`. `decode` also gets the slots of each segment's living, as `headcounts` has them if there is one.
    pub fn query_living<T: 'static>(
        &self,
        headcounts: Option<&wgpu::Buffer>,
        mut parts: Vec<(wgpu::Buffer, u64)>,
        decode: impl FnOnce(&[Range<u32>], &[&[u8]]) -> T + Send + 'static,
    ) -> Query<T> {
        let (mut slots, own): (Vec<_>, _) = (self.slots().collect(), parts.len());
        parts.extend(headcounts.map(|buffer| (buffer.clone(), size_of::<Headcounts>() as u64)));
        Query::new(parts, move |bytes| {
            if let Some(counts) = bytes.get(own).map(|bytes| bytemuck::pod_read_unaligned::<Headcounts>(bytes)) {
                slots.iter_mut().zip(counts.species).for_each(|(slots, count)| *slots = count.slots());
            }
            decode(&slots, &bytes[..own])
        })
    }

    /// A state with only the boids, and what each has. A target is still a worm's number.
    pub fn query(&self) -> Query<State> {
        let (dimensions, planes, rows) = (self.dimensions, self.store.planes.clone(), self.room.rows[0] as usize);
        let by_slot = slot_columns().map(|(_, buffer, _)| &self.by_slot[buffer]);
        let buffers = self.lives.iter().map(|lives| &lives.lineage).chain(by_slot);
        let parts = [self.store.part_by_row()].into_iter().chain(buffers.map(|buffer| (buffer.clone(), buffer.size())));
        let state = self.query_living(self.headcounts(), parts.collect(), move |slots, bytes| {
            let (store, (lineage, by_slot)) = (bytes[0].as_chunks().0, bytes[1..].split_at(planes.has_lives.into()));
            let word_of = |plane: usize, row: u64| u32::from_le_bytes(store[plane * rows + row as usize]);
            let mut order = slots_by_row(by_slot[0], rows, slots);
            if planes.has_lives {
                let row_at = |slot: u32| u32::from_le_bytes(by_slot[0].as_chunks().0[slot as usize]).into();
                order.sort_by_cached_key(|&slot| id_in(|plane| word_of(plane, row_at(slot))));
            }
            let of_species =
                |slot: &u32| Boid { species: slots.partition_point(|slots| slots.end <= *slot), ..Boid::default() };
            // Until the end, each has its row for an id.
            let mut boids = cores::collect(order.len(), |part| {
                let mut boids = Vec::with_capacity(part.len());
                for slots in order[part].chunks(DECODE_CHUNK) {
                    let first = boids.len();
                    boids.extend(slots.iter().map(of_species));
                    fill_from_slots(&mut boids[first..], slots, by_slot, dimensions);
                    fill_from_store(&mut boids[first..], word_of);
                }
                boids
            });
            let words = |plane| boids.iter().map(move |boid| word_of(plane, boid.id));
            let attributes = (planes.first_attribute()..).map(|plane| words(plane).map(f32::from_bits).collect());
            let memory = (planes.first_memory()..).map(|plane| words(plane).collect());
            let attributes = planes.attributes.iter().cloned().zip(attributes).collect();
            let (memory, mut lives) = (planes.memory.iter().cloned().zip(memory).collect(), Vec::new());
            if let [lineage] = lineage {
                for boid in &mut boids {
                    let (row, lineage) = (boid.id, lineage.as_chunks::<16>().0[boid.id as usize]);
                    lives.push(life_in(row as u32, |plane| word_of(plane, row), bytemuck::cast(lineage)));
                    boid.id = id_in(|plane| word_of(plane, row));
                }
            }
            State { boids, attributes, memory, lives, ..State::default() }
        });
        let species = self.room.slots.len();
        state.and(self.query_headcounts()).map(move |(mut state, counts)| {
            for count in counts.iter().flat_map(|counts| &counts.species[..species]) {
                let [births, deaths] = [count.births, count.deaths].map(from_words);
                state.turnover.push(Turnover { births, deaths, ..Turnover::default() });
            }
            State { next_id: counts.map_or(0, |counts| from_words(counts.next_id)), ..state }
        })
    }

    /// For each of some worlds and species, its boids in the order of their rows. The buffers are `rows`, `positions`
    /// and `velocities`, which with `headcounts` are its own or a sorted copy of them.
    pub fn query_individuals(
        &self,
        buffers: [&wgpu::Buffer; 3],
        headcounts: Option<&wgpu::Buffer>,
        wanted: &[(usize, usize)],
    ) -> Query<Vec<Vec<crate::state::Individual>>> {
        let (per_world, dimensions) = (self.room.slots.len() / self.room.rows.len(), self.dimensions);
        let wanted: Vec<_> =
            wanted.iter().map(|&(world, species)| (self.room.rows[world], world * per_world + species)).collect();
        let parts = buffers.map(|buffer| (buffer.clone(), buffer.size())).into();
        self.query_living(headcounts, parts, move |slots, bytes| {
            let vector = |own: &[f32]| glam::Vec3::new(own[0], own[1], own.get(2).map_or(0.0, |&z| z)).as_dvec3();
            let individual = |(position, velocity): (&[f32], &[f32])| crate::state::Individual {
                position: vector(position),
                velocity: Some(vector(velocity)),
            };
            let individuals = |(rows, segment): (u32, usize)| {
                let order = slots_by_row(bytes[0], rows as usize, &slots[segment..=segment]);
                let [positions, velocities] = [1, 2].map(|buffer| gather(bytes[buffer], &order, dimensions));
                positions.chunks(dimensions).zip(velocities.chunks(dimensions)).map(individual).collect()
            };
            wanted.into_iter().map(individuals).collect()
        })
    }

    /// The components in one of its buffers of vectors, in id order. It is for a lone world.
    pub fn query_vectors(&self, buffer: &wgpu::Buffer) -> Query<Vec<f32>> {
        let (rows, dimensions) = (self.room.rows[0] as usize, self.dimensions);
        let parts = [self.rows(), buffer].map(|buffer| (buffer.clone(), buffer.size())).into_iter();
        let parts = parts.chain(self.lives.as_ref().map(|_| self.store.part_by_row()));
        self.query_living(self.headcounts(), parts.collect(), move |slots, bytes| {
            let word = |buffer: usize, place: usize| u32::from_le_bytes(bytes[buffer].as_chunks().0[place]);
            let mut order = slots_by_row(bytes[0], rows, slots);
            if bytes.len() > 2 {
                order
                    .sort_by_cached_key(|&slot| id_in(|plane| word(2, plane * rows + word(0, slot as usize) as usize)));
            }
            gather(bytes[1], &order, dimensions)
        })
    }

    /// For a population that can change.
    pub fn query_roll(&self) -> Query<super::Roll> {
        let (rows, parts) =
            (self.room.rows[0] as usize, vec![(self.rows().clone(), self.rows().size()), self.store.part_by_row()]);
        self.query_living(self.headcounts(), parts, move |slots, bytes| {
            let word = |buffer: usize, place: usize| u32::from_le_bytes(bytes[buffer].as_chunks().0[place]);
            let id_at = |slot: u32| id_in(|plane| word(1, plane * rows + word(0, slot as usize) as usize));
            let members =
                slots.iter().enumerate().flat_map(|(species, slots)| slots.clone().map(move |slot| (slot, species)));
            super::Roll::new(members.map(|(slot, species)| (id_at(slot)..id_at(slot) + 1, species)))
        })
    }

    /// The sum of all boids' neighbour counts.
    pub fn query_neighbours(&self) -> Query<u64> {
        let senses = &self.by_slot["senses"];
        self.query_living(self.headcounts(), vec![(senses.clone(), senses.size())], |slots, bytes| {
            let count = |slot: u32| u32::from_le_bytes(bytes[0].as_chunks().0[slot as usize]) & NEIGHBOUR_BITS;
            slots.iter().cloned().flatten().map(count).map(u64::from).sum()
        })
    }
}

fn gather(bytes: &[u8], slots: &[u32], dimensions: usize) -> Vec<f32> {
    fn strided<const DIMENSIONS: usize, const STRIDE: usize>(bytes: &[u8], slots: &[u32]) -> Vec<f32> {
        let vectors = bytes.as_chunks::<STRIDE>().0;
        let vector = |&slot: &u32| -> [f32; DIMENSIONS] {
            std::array::from_fn(|axis| f32::from_le_bytes(vectors[slot as usize].as_chunks().0[axis]))
        };
        slots.iter().map(vector).collect::<Vec<_>>().into_flattened()
    }
    if dimensions == 2 { strided::<2, 8>(bytes, slots) } else { strided::<3, 16>(bytes, slots) }
}

/// Some slots, in the order of their `rows`, which are below `row_limit`.
fn slots_by_row(rows: &[u8], row_limit: usize, ranges: &[Range<u32>]) -> Vec<u32> {
    let mut slots = vec![NONE; row_limit];
    for range in ranges {
        for (slot, &row) in range.clone().zip(&rows.as_chunks().0[range.start as usize..]) {
            slots[u32::from_le_bytes(row) as usize] = slot;
        }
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

/// The boids have their rows for ids.
fn fill_from_store(boids: &mut [Boid], word_of: impl Fn(usize, u64) -> u32) {
    for (column, planes) in stored_columns() {
        for boid in &mut *boids {
            let word = |index| if index < planes.len() { word_of(planes.start + index, boid.id) } else { 0 };
            (column.set)(boid, std::array::from_fn(word));
        }
    }
}

fn words_at(bytes: &[u8], first: usize, length: usize) -> Words {
    std::array::from_fn(|index| if index < length { u32::from_le_bytes(bytes.as_chunks().0[first + index]) } else { 0 })
}
