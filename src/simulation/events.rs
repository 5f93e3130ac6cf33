//! Collects events. The CPU knows which worms pop up, and the GPU logs the rest.

use super::records::{Entry, from_words};
use crate::{
    scenario::Scenario,
    state::{Event, Worm},
};

/// What has happened since events were last taken.
#[derive(Debug)]
pub(super) struct Journal {
    first_step: u64,
    pop_ups: Vec<Event>,
    /// The GPU has logged at most this many: one for each worm, and one a step for each boid that is hunted.
    most_entries: u64,
}

impl Journal {
    pub fn most_entries_after(&self, scenario: &Scenario, new_worms: u64) -> u64 {
        let hunted = scenario.species.values().enumerate().filter(|&(index, _)| scenario.hunter_mask(index) != 0);
        self.most_entries + new_worms + hunted.map(|(_, species)| u64::from(species.count)).sum::<u64>()
    }

    pub fn note_step(&mut self, scenario: &Scenario, new_worms: &[Worm]) {
        self.most_entries = self.most_entries_after(scenario, new_worms.len() as u64);
        self.pop_ups.extend(new_worms.iter().map(|worm| Event::pop_up(worm, scenario.dimensions())));
    }

    /// Matches `log_event` in `shaders/base/log.wesl`.
    fn decode(&self, entry: &Entry) -> Event {
        let step = self.first_step + u64::from(entry.when.wrapping_sub(self.first_step as u32) & 0x3fff_ffff);
        match entry.when >> 30 {
            0 => Event::WormHid { t: step, worm_id: from_words(entry.other) },
            1 => Event::WormEaten { t: step + 1, worm_id: from_words(entry.other), boid_id: entry.boid },
            _ => Event::BoidCaught { t: step + 1, boid_id: entry.boid, predator_id: entry.other.x },
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl super::Simulation {
    /// Keeps events from now on, for [`Self::take_events`].
    pub fn record_events(&mut self) {
        let journal = Journal { first_step: self.step, pop_ups: Vec::new(), most_entries: self.worms.len.into() };
        self.journal.get_or_insert(journal);
    }

    /// Waits for the events since the last call. They are in order of time, and the same in every run.
    ///
    /// # Errors
    /// If more happened since the last call than the adapter holds, or the GPU failed.
    pub fn take_events(&mut self) -> Result<Vec<Event>, super::Error> {
        let Some(mut journal) = self.journal.take() else { return Ok(Vec::new()) };
        self.record_events();
        let logged = u64::from(self.read_counters(|counters| counters.logged).wait()?);
        let mut encoder = self.gpu.encoder("Simulation::take_events");
        encoder.clear_buffer(
            &self.buffers.counters,
            std::mem::offset_of!(super::records::Counters, logged) as u64,
            Some(4),
        );
        let size = logged.min(self.buffers.log_capacity()) * size_of::<Entry>() as u64;
        let entries = self.gpu.read(encoder, &[(&self.buffers.event_log, size)], |bytes| {
            bytemuck::pod_collect_to_vec::<u8, Entry>(bytes[0])
        });
        super::require_at_most("events between two reads", logged, self.buffers.log_capacity())?;

        let mut events = std::mem::take(&mut journal.pop_ups);
        events.extend(entries.wait()?.iter().map(|entry| journal.decode(entry)));
        events.sort_by_key(Event::order);
        Ok(events)
    }
}
