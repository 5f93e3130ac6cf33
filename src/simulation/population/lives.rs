//! What a population that can change has besides: the count of the living, and where each comes from.

use std::ops::Range;

use glam::{UVec2, UVec4, Vec2};

use super::planes::built_in_planes;
use crate::{
    gpu::{Bindings, Gpu, Query},
    scenario::Scenario,
    simulation::{
        passes::rung_for,
        shared::{Headcount, Headcounts, from_words, split_time, words},
    },
    state::{Life, State},
};

#[derive(Clone, Debug)]
pub(super) struct Lives {
    pub headcounts: wgpu::Buffer,
    /// By row: the id of its parent, and the step at which it was born.
    pub lineage: wgpu::Buffer,
}

impl Lives {
    /// With every word 0.
    pub fn empty(gpu: &Gpu, rows: u32) -> Self {
        let lineage = gpu.storage("Lives::lineage", u64::from(rows) * size_of::<UVec4>() as u64);
        Self { headcounts: gpu.storage("Lives::headcounts", size_of::<Headcounts>() as u64), lineage }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("headcounts", &self.headcounts), ("lineage", &self.lineage)])
    }

    /// Writes the counts of `state`, whose species have these slots.
    pub fn count(&self, gpu: &Gpu, scenario: &Scenario, state: &State, slots: impl Iterator<Item = Range<u32>>) {
        let (mut all, mut before) = (Headcounts { next_id: words(state.first_free_id()), ..Headcounts::default() }, 0);
        for (index, slots) in slots.enumerate() {
            let living = state.count(|boid| boid.species == index) as u32;
            let turnover = state.turnover.get(index).copied().unwrap_or_default();
            all.species[index] = Headcount {
                first_slot: slots.start,
                room: slots.len() as u32,
                living,
                before,
                rung: rung_for(scenario.species[index].count, living) as u32,
                wanted: living,
                births: words(turnover.births),
                deaths: words(turnover.deaths),
                _padding: UVec2::ZERO,
            };
            before += living;
        }
        gpu.write(&self.headcounts, 0, &[all]);
    }

    /// Takes over all that `old` holds, for species that now have these slots.
    pub fn copy_from(&self, gpu: &Gpu, old: &Self, slots: impl Iterator<Item = Range<u32>>) {
        let mut encoder = gpu.encoder("Lives::copy_from");
        encoder.copy_buffer_to_buffer(&old.headcounts, 0, &self.headcounts, 0, None);
        encoder.copy_buffer_to_buffer(&old.lineage, 0, &self.lineage, 0, self.lineage.size().min(old.lineage.size()));
        gpu.queue().submit([encoder.finish()]);
        for (slots, first) in slots.zip((0..).step_by(size_of::<Headcount>() / size_of::<u32>())) {
            gpu.write(&self.headcounts, first, &[slots.start, slots.len() as u32]);
        }
    }

    pub fn query_headcounts(&self) -> Query<Headcounts> {
        Query::value(&self.headcounts)
    }
}

/// What the store holds of a life, in the planes from [`built_in_planes`] on, and what the lineage holds.
pub(super) fn words_of_life(id: u64, life: &Life) -> ([u32; 4], UVec4) {
    let [parent, born] = [life.parent.unwrap_or(u64::MAX), life.born].map(words);
    (bytemuck::cast([words(id), bytemuck::cast(split_time(life.birth_time))]), (parent, born).into())
}

/// The id in a row, where `word_of` reads that row of a plane.
pub(super) fn id_in(word_of: impl Fn(usize) -> u32) -> u64 {
    from_words([0, 1].map(|word| word_of(built_in_planes() + word)).into())
}

/// Likewise its life.
pub(super) fn life_in(row: u32, word_of: impl Fn(usize) -> u32, lineage: [UVec2; 2]) -> Life {
    let birth_time = Vec2::from([2, 3].map(|word| f32::from_bits(word_of(built_in_planes() + word))));
    let [parent, born] = lineage.map(from_words);
    Life {
        parent: (parent != u64::MAX).then_some(parent),
        born,
        birth_time: birth_time.as_dvec2().element_sum(),
        row: Some(row),
    }
}
