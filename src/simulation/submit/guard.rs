//! Takes a step on trial, if it might not be the step that was asked for. If it wasn't, it is taken back, and the run ends
//! with all before it whole.
//!
//! One boid's calls of `see` run on one thread, however a step is split. So a boid with too many candidates samples
//! them, lest it hang. And once a population fills half of the adapter, a step's births may not fit.

use super::rule_at_risk;
use crate::simulation::{
    Error, Simulation,
    shared::{Counters, Headcounts},
};

impl Simulation {
    pub(super) fn step_on_trial(&mut self) -> Result<(), Error> {
        if self.outlook.is_some() {
            self.finish_steps()?;
            self.fit_room()?;
        }
        let mut encoder = self.gpu.encoder("Simulation::back_up");
        self.make_room(&mut encoder)?;
        if self.submitter.backups.is_empty() {
            let with_copy = |own: &wgpu::Buffer| [own.clone(), self.gpu.storage("Submitter::backups", own.size())];
            self.submitter.backups = self.bindings.storage_buffers().map(with_copy).collect();
        }
        for [own, copy] in &self.submitter.backups {
            encoder.copy_buffer_to_buffer(own, 0, copy, 0, own.size());
        }
        self.submit(encoder);
        let (mark, outlook) = (self.mark(), self.outlook.clone());
        self.queue_batches(1, true)?;

        let (counts, counters) = self.read(self.population.query_headcounts()).wait()?;
        let (crowding, wanted) = (self.crowding(&counters, mark.step), counts.and_then(overflow));
        if crowding.is_none() && wanted.is_none() {
            return Ok(());
        }
        self.finish_steps()?;
        let mut encoder = self.gpu.encoder("Simulation::take_back");
        for [own, copy] in &self.submitter.backups {
            encoder.copy_buffer_to_buffer(copy, 0, own, 0, own.size());
        }
        self.submit(encoder);
        self.rewind(mark);
        self.outlook = outlook;
        // One species may have room to spare for another. Then the step is taken again.
        crowding.map_or_else(|| self.share_out_room(&wanted.unwrap_or_default()), Err)
    }

    /// The error, if some boid has sampled its crowd in the step from `step` of an exact run.
    fn crowding(&self, counters: &[Counters], step: u64) -> Option<Error> {
        let worlds = self.scenarios.iter().zip(self.population.room.slots.chunks(self.scenario().species.len()));
        let mut sampled =
            worlds.zip(counters).filter(|(_, counters)| self.submitter.is_guarded && counters.sampled > 0);
        let (scenario, (species, most)) =
            sampled.find_map(|((own, slots), _)| Some((own, rule_at_risk(own, slots)?)))?;
        Some(Error::TooCrowded { rule: scenario.species_key(species).child("custom").to_string(), step, most })
    }
}

/// How many each species would have had, if that is more than some has room for.
fn overflow(counts: Headcounts) -> Option<Vec<u32>> {
    counts
        .species
        .iter()
        .any(|count| count.wanted > count.room)
        .then(|| counts.species.map(|count| count.wanted).into())
}
