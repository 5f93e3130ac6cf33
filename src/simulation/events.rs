//! The event log. The CPU knows which worms pop up, and the GPU logs the rest.

use glam::UVec2;

use crate::{
    gpu::{Bindings, Gpu, gpu_struct, largest_buffer},
    scenario::Scenario,
    state::{Event, Worm},
};

const ENTRY_BYTES: u64 = size_of::<Entry>() as u64;

gpu_struct!(Entry in "base/types" {
    when: u32,
    boid: u32,
    other: UVec2,
});

#[derive(Debug)]
pub(super) struct EventLog {
    entries: wgpu::Buffer,
    /// `None` until somebody wants events.
    pending: Option<Pending>,
}

/// What has happened since events were last taken.
#[derive(Debug)]
struct Pending {
    #[cfg(not(target_arch = "wasm32"))]
    first_step: u64,
    pop_ups: Vec<Event>,
    /// The GPU has logged at most this many: one for each worm, and one a step for each boid that is hunted.
    most_entries: u64,
}

/// How much was pending ahead of some step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pop_ups: usize,
    most_entries: u64,
}

impl EventLog {
    pub fn new(gpu: &Gpu) -> Self {
        Self { entries: gpu.storage("EventLog::entries", 0), pending: None }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_pairs(&[("event_log", &self.entries)])
    }

    /// How many entries the GPU may write.
    pub fn capacity(&self) -> u64 {
        self.pending.as_ref().map_or(0, |_| self.entries.size() / ENTRY_BYTES)
    }

    /// Grows the buffer to hold the events of one more step with `new_worms`. Returns whether it was replaced.
    pub fn make_room(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scenario: &Scenario,
        new_worms: u64,
    ) -> bool {
        let Some(pending) = &self.pending else { return false };
        let wanted = (pending.most_entries + most_in_a_step(scenario, new_worms)).next_power_of_two();
        let wanted = wanted.min(largest_buffer(&gpu.device().limits()) / ENTRY_BYTES);
        if wanted <= self.capacity() {
            return false;
        }
        let larger = gpu.storage("EventLog::entries", wanted * ENTRY_BYTES);
        encoder.copy_buffer_to_buffer(&self.entries, 0, &larger, 0, self.entries.size());
        self.entries = larger;
        true
    }

    /// How many steps may pass between two reads, for the log to stay small whatever happens in them.
    pub fn steps_between_reads(&self, scenario: &Scenario) -> u64 {
        const MOST_ENTRIES: u64 = 1 << 20;
        self.pending.as_ref().map_or(u64::MAX, |_| (MOST_ENTRIES / most_in_a_step(scenario, 1)).max(1))
    }

    pub fn mark(&self) -> Mark {
        let mark = |pending: &Pending| Mark { pop_ups: pending.pop_ups.len(), most_entries: pending.most_entries };
        self.pending.as_ref().map(mark).unwrap_or_default()
    }

    pub fn rewind(&mut self, mark: Mark) {
        if let Some(pending) = &mut self.pending {
            pending.pop_ups.truncate(mark.pop_ups);
            pending.most_entries = mark.most_entries;
        }
    }

    pub fn begin_step(&mut self, scenario: &Scenario, new_worms: &[Worm]) {
        if let Some(pending) = &mut self.pending {
            pending.most_entries += most_in_a_step(scenario, new_worms.len() as u64);
            pending.pop_ups.extend(new_worms.iter().map(|worm| Event::pop_up(worm, scenario.dimensions())));
        }
    }
}

fn most_in_a_step(scenario: &Scenario, new_worms: u64) -> u64 {
    let hunted = scenario.species.values().enumerate().filter(|&(index, _)| scenario.is_hunted(index));
    new_worms + hunted.map(|(_, species)| u64::from(species.count)).sum::<u64>()
}

/// Taking events waits for the GPU, which a browser can't.
#[cfg(not(target_arch = "wasm32"))]
pub(super) mod taking {
    use super::{ENTRY_BYTES, Entry, Event, EventLog, Pending};
    use crate::{
        gpu::{Gpu, Query, Readback},
        simulation::{
            Error,
            counters::{CounterBuffer, Counters},
            error::require_at_most,
            words::from_words,
        },
    };

    /// This many entries come back with their count. There are seldom more, however many there might be.
    const USUAL_ENTRIES: u64 = 1 << 14;

    /// Events on their way back from the GPU.
    pub(crate) struct AskedEvents {
        gpu: Gpu,
        pending: Pending,
        first_entries: Readback<(Counters, Vec<Entry>)>,
        /// A copy of the log, which later steps write over.
        log: wgpu::Buffer,
    }

    impl AskedEvents {
        /// They are in order.
        pub fn wait(self) -> Result<Vec<Event>, Error> {
            let Pending { first_step, pop_ups: mut events, .. } = self.pending;
            let (counters, mut entries) = self.first_entries.wait()?;
            let logged = u64::from(counters.logged);
            require_at_most("events between two reads", logged, self.log.size() / ENTRY_BYTES)?;
            if logged > entries.len() as u64 {
                entries = Query::<Vec<Entry>>::values(&self.log, logged).ask(&self.gpu).wait()?;
            }
            events.extend(entries.iter().take(logged as usize).map(|entry| decode(entry, first_step)));
            events.sort_by_key(Event::order);
            Ok(events)
        }
    }

    impl EventLog {
        /// Starts recording at `first_step`, unless already recording. `worms` is the number that may be out now.
        pub fn start(&mut self, first_step: u64, worms: u32) {
            self.pending.get_or_insert(Pending { first_step, pop_ups: Vec::new(), most_entries: worms.into() });
        }

        /// Asks for the events before `step`, if they are being recorded, and goes on from there.
        pub fn ask(&mut self, gpu: &Gpu, counters: &CounterBuffer, step: u64, worms: u32) -> Option<AskedEvents> {
            let entries = self.pending.as_ref()?.most_entries.min(self.capacity());
            let pending = self.pending.take()?;
            self.start(step, worms);
            let (log, mut encoder) =
                (gpu.storage("EventLog::copy", entries * ENTRY_BYTES), gpu.encoder("EventLog::ask"));
            encoder.copy_buffer_to_buffer(&self.entries, 0, &log, 0, entries * ENTRY_BYTES);
            let first_entries =
                counters.query().and(Query::values(&log, entries.min(USUAL_ENTRIES))).ask_after(gpu, encoder);
            let mut encoder = gpu.encoder("EventLog::ask");
            counters.clear::<u32>(&mut encoder, std::mem::offset_of!(Counters, logged));
            gpu.queue().submit([encoder.finish()]);
            Some(AskedEvents { gpu: gpu.clone(), pending, first_entries, log })
        }
    }

    /// Matches `log_event` in `shaders/base/log.wesl`.
    fn decode(entry: &Entry, first_step: u64) -> Event {
        let step = first_step + u64::from(entry.when.wrapping_sub(first_step as u32) & 0x3fff_ffff);
        match entry.when >> 30 {
            0 => Event::WormHid { t: step, worm_id: from_words(entry.other) },
            1 => Event::WormEaten { t: step + 1, worm_id: from_words(entry.other), boid_id: entry.boid },
            _ => Event::BoidCaught { t: step + 1, boid_id: entry.boid, predator_id: entry.other.x },
        }
    }
}
