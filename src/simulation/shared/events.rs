//! The event log. The CPU knows some events, such as which worms pop up, and the GPU logs the rest.

use glam::UVec2;

use super::{
    counters::{CounterBuffer, Counters},
    words::from_words,
};
use crate::{
    gpu::{Bindings, Gpu, Query, Readback, gpu_struct, largest_buffer},
    scenario::Scenario,
    simulation::{Error, require_at_most},
    state::{CauseOfDeath, Event},
    wgsl::from_shader,
};

const WORM_HID: u8 = from_shader!("base/log", WORM_HID);
const WORM_EATEN: u8 = from_shader!("base/log", WORM_EATEN);
const BOID_CAUGHT: u8 = from_shader!("base/log", BOID_CAUGHT);
const BOID_BORN: u8 = from_shader!("base/log", BOID_BORN);
/// In the order of their bits in `shaders/step/fate.wesl`.
const CAUSES: [CauseOfDeath; 4] = [CauseOfDeath::Caught, CauseOfDeath::Rule, CauseOfDeath::Age, CauseOfDeath::Exit];
const ENTRY_BYTES: u64 = size_of::<LogEntry>() as u64;
/// This many entries come back with their count. There are seldom more, however many there might be.
const USUAL_ENTRIES: u64 = 1 << 14;

gpu_struct!(LogEntry in "base/types" {
    when: u32,
    what: u32,
    boid: UVec2,
    other: UVec2,
});

#[derive(Debug)]
pub(in crate::simulation) struct EventLog {
    entries: wgpu::Buffer,
    /// `None` until somebody wants events.
    pending: Option<Pending>,
}

/// What has happened since events were last taken.
#[derive(Debug)]
struct Pending {
    first_step: u64,
    /// Those that the CPU knows.
    known: Vec<Event>,
    /// The GPU has logged at most this many.
    most_entries: u64,
}

/// How much was pending ahead of some step.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::simulation) struct LogMark {
    known: usize,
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

    /// Grows the buffer to hold `more` events. Returns whether it was replaced.
    pub fn make_room(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, more: u64) -> bool {
        let Some(pending) = &self.pending else { return false };
        let wanted = (pending.most_entries + more).next_power_of_two();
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
    pub fn steps_between_reads(&self, most_in_a_step: u64) -> u64 {
        const MOST_ENTRIES: u64 = 1 << 20;
        self.pending.as_ref().map_or(u64::MAX, |_| (MOST_ENTRIES / most_in_a_step.max(1)).max(1))
    }

    pub fn mark(&self) -> LogMark {
        let mark = |pending: &Pending| LogMark { known: pending.known.len(), most_entries: pending.most_entries };
        self.pending.as_ref().map(mark).unwrap_or_default()
    }

    pub fn rewind(&mut self, mark: LogMark) {
        if let Some(pending) = &mut self.pending {
            pending.known.truncate(mark.known);
            pending.most_entries = mark.most_entries;
        }
    }

    /// Notes that the GPU may log this many more.
    pub fn expect(&mut self, more: u64) {
        self.pending.iter_mut().for_each(|pending| pending.most_entries += more);
    }

    pub fn add(&mut self, events: impl Iterator<Item = Event>) {
        if let Some(pending) = &mut self.pending {
            pending.known.extend(events);
        }
    }

    /// Starts the log at `first_step`, unless it has started. `worms` is the number that may be out now.
    pub fn start(&mut self, first_step: u64, worms: u32) {
        self.pending.get_or_insert(Pending { first_step, known: Vec::new(), most_entries: worms.into() });
    }

    /// Asks for the events before `step`, if they are being recorded, and goes on from there.
    pub fn ask(
        &mut self,
        gpu: &Gpu,
        counters: &CounterBuffer,
        scenario: &Scenario,
        step: u64,
        worms: u32,
    ) -> Option<AskedEvents> {
        let entries = self.pending.as_ref()?.most_entries.min(self.capacity());
        let pending = self.pending.take()?;
        self.start(step, worms);
        let (log, mut encoder) = (gpu.storage("EventLog::copy", entries * ENTRY_BYTES), gpu.encoder("EventLog::ask"));
        encoder.copy_buffer_to_buffer(&self.entries, 0, &log, 0, entries * ENTRY_BYTES);
        let first_entries = counters.ask_with(gpu, encoder, Query::values(&log, entries.min(USUAL_ENTRIES)));
        let mut encoder = gpu.encoder("EventLog::ask");
        counters.clear::<u32>(&mut encoder, std::mem::offset_of!(Counters, logged));
        gpu.queue().submit([encoder.finish()]);
        Some(AskedEvents {
            gpu: gpu.clone(),
            species: scenario.species.keys().cloned().collect(),
            pending,
            first_entries,
            log,
        })
    }
}

/// Events on their way back from the GPU.
pub(crate) struct AskedEvents {
    gpu: Gpu,
    species: Vec<String>,
    pending: Pending,
    first_entries: Readback<(Vec<LogEntry>, Vec<Counters>)>,
    /// A copy of the log, which later steps write over.
    log: wgpu::Buffer,
}

impl AskedEvents {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<Vec<Event>, Error> {
        pollster::block_on(self.arrival())
    }

    /// They are in order.
    pub async fn arrival(self) -> Result<Vec<Event>, Error> {
        let log = self.log.clone();
        let events = self.read().await;
        // A browser would keep it until it collects garbage.
        log.destroy();
        events
    }

    async fn read(self) -> Result<Vec<Event>, Error> {
        let Pending { first_step, known: mut events, .. } = self.pending;
        let (mut entries, counters) = self.first_entries.await?;
        let logged = u64::from(counters[0].logged);
        require_at_most("events between two reads", logged, self.log.size() / ENTRY_BYTES)?;
        if logged > entries.len() as u64 {
            entries = Query::<Vec<LogEntry>>::values(&self.log, logged).ask(&self.gpu).await?;
        }
        events.extend(entries.iter().take(logged as usize).map(|entry| decode(entry, first_step, &self.species)));
        events.sort_by_key(Event::order);
        Ok(events)
    }
}

/// Matches `log_event` in `shaders/base/log.wesl`.
fn decode(entry: &LogEntry, first_step: u64, names: &[String]) -> Event {
    let step = first_step + u64::from(entry.when.wrapping_sub(first_step as u32));
    let (t, [boid_id, other]) = (step + 1, [entry.boid, entry.other].map(from_words));
    let [kind, species, cause, _] = entry.what.to_le_bytes();
    let species = || names.get(usize::from(species)).cloned().unwrap_or_default();
    match kind {
        WORM_HID => Event::WormHid { t: step, worm_id: other },
        WORM_EATEN => Event::WormEaten { t, worm_id: other, boid_id },
        BOID_CAUGHT => Event::BoidCaught { t, boid_id, predator_id: other },
        BOID_BORN => {
            Event::BoidBorn { t, boid_id, species: species(), parent_id: (other != u64::MAX).then_some(other) }
        }
        _ => Event::BoidDied { t, boid_id, species: species(), cause: CAUSES[usize::from(cause)] },
    }
}
