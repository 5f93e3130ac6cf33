//! Boids to the GPU, a column at a time.

use std::borrow::Cow;

use glam::{UVec4, Vec3};

use super::{
    IdRanges, Population,
    lives::words_of_life,
    planes::{built_in_planes, stored_columns},
    slot_columns, words_per_slot,
};
use crate::{
    cores,
    gpu::Gpu,
    scenario::{Edges, Scenario},
    simulation::passes::Room,
    state::{
        Boid, Life, State,
        columns::{COLUMNS, Column, Storage, Words},
    },
};

/// Boids go up this many at a time, so that a large flock is never in a staging buffer whole.
const UPLOAD_CHUNK: usize = 1 << 20;

impl Population {
    /// Each state's boids are in id order. The worlds have the same attributes. A lone world whose population can change
    /// has `lives`, each with its row.
    pub fn new(
        gpu: &Gpu,
        scenarios: &[Scenario],
        states: &[&State],
        lives: Option<&[Life]>,
        room: Room,
    ) -> Result<Self, String> {
        let worlds = || scenarios.iter().zip(states);
        let fixed = worlds().filter(|_| lives.is_none());
        let ids = IdRanges(
            fixed.flat_map(|(scenario, state)| IdRanges::new(scenario.species.len(), &state.boids).0).collect(),
        );
        let population = Self::empty(gpu, &scenarios[0], ids, room);
        let (mut first_slots, mut first_row) = (population.slots().map(|slots| slots.start), 0);
        for ((scenario, state), &rows) in worlds().zip(&population.room.rows) {
            let row_of =
                |index: usize| lives.and_then(|lives| lives[index].row).unwrap_or(state.boids[index].id as u32);
            let write_plane = |plane: usize, word: &dyn Fn(usize) -> u32| {
                let mut by_row = vec![0; rows as usize];
                (0..state.boids.len()).for_each(|index| by_row[row_of(index) as usize] = word(index));
                population.store.write(gpu, plane, first_row, &by_row);
            };
            let mut boids = Cow::from(&state.boids);
            if let Some(lives) = lives {
                population.write_lives(gpu, scenario, state, lives, write_plane);
                boids.to_mut().iter_mut().enumerate().for_each(|(index, boid)| boid.id = row_of(index).into());
                boids.to_mut().sort_unstable_by_key(|boid| boid.id);
            }
            let next_slots = first_slots.by_ref().take(scenario.species.len()).collect();
            population.write_world(gpu, scenario, &boids, next_slots, first_row);
            let planes = &population.store.planes;
            for (plane, values) in (planes.first_attribute()..).zip(state.attribute_columns(scenario)?) {
                write_plane(plane, &|index| values[index].to_bits());
            }
            for (plane, name) in (planes.first_memory()..).zip(&planes.memory) {
                let words = state.memory.get(name).filter(|words| words.len() == state.boids.len());
                words.inspect(|words| write_plane(plane, &|index| words[index]));
            }
            first_row += rows;
        }
        drop(first_slots);
        population.forget_last_step(gpu);
        Ok(population)
    }

    /// `write_plane` takes a plane of the store, and the word of each of the state's boids.
    fn write_lives(
        &self,
        gpu: &Gpu,
        scenario: &Scenario,
        state: &State,
        lives: &[Life],
        write_plane: impl Fn(usize, &dyn Fn(usize) -> u32),
    ) {
        let Some(own) = &self.lives else { return };
        own.count(gpu, scenario, state, self.slots());
        let words: Vec<_> = state.boids.iter().zip(lives).map(|(boid, life)| words_of_life(boid.id, life)).collect();
        (0..4).for_each(|word| write_plane(built_in_planes() + word, &|index| words[index].0[word]));
        let mut by_row = vec![None; self.room.rows[0] as usize];
        lives.iter().enumerate().for_each(|(index, life)| by_row[life.row.unwrap_or_default() as usize] = Some(index));
        gpu.write(
            &own.lineage,
            0,
            &Vec::from_iter(by_row.iter().map(|index| index.map_or(UVec4::ZERO, |index| words[index].1))),
        );
        for (species, slots) in self.slots().enumerate() {
            let members =
                by_row.iter().flatten().map(|&index| &state.boids[index]).filter(|boid| boid.species == species);
            gpu.write(&self.drawable.ids, slots.start.into(), &Vec::from_iter(members.map(|boid| boid.id as u32)));
        }
    }

    /// The boids' ids stand for their rows. `next_slots` has each species' first.
    fn write_world(&self, gpu: &Gpu, scenario: &Scenario, boids: &[Boid], mut next_slots: Vec<u32>, first_row: u32) {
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
                self.write_stored(gpu, first_row, chunk);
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
    pub(super) fn write_stored(&self, gpu: &Gpu, first_row: u32, boids: &[Boid]) {
        let (Some(first), Some(last)) = (boids.first(), boids.last()) else { return };
        let mut words = vec![0; (last.id + 1 - first.id) as usize];
        for (column, planes) in stored_columns() {
            for (word, plane) in planes.enumerate() {
                boids.iter().for_each(|boid| words[(boid.id - first.id) as usize] = (column.get)(boid)[word]);
                self.store.write(gpu, plane, first_row + first.id as u32, &words);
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

pub(in crate::simulation) fn in_world(scenario: &Scenario, boid: Boid) -> Boid {
    Boid { position: wrapped(scenario, boid.position), ..boid }
}

/// `offset_to` in the shaders is right only for positions inside a wrapping world.
pub(in crate::simulation) fn wrapped(scenario: &Scenario, mut position: Vec3) -> Vec3 {
    for (axis, &side) in scenario.world.size.iter().enumerate() {
        if !(0.0..side as f32).contains(&position[axis]) && scenario.world.edges_along(axis) == Edges::Wrap {
            // Just below zero, the first remainder rounds to `side` itself.
            position[axis] = position[axis].rem_euclid(side as f32) % side as f32;
        }
    }
    position
}
