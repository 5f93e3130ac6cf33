//! The recent past, in bounded memory, and what a client at some place in it has still to hear.

use std::{collections::VecDeque, sync::Arc};

use super::message::{Happening, StreamEvent};
use crate::{
    packed::{Followed, WormsOut},
    state::Event,
};

/// A client that is behind by no more than this gets every move; a later one skips to the newest.
const KEPT_TICKS: usize = 32;
/// Events are kept up to this number, for up to this many steps.
const KEPT_EVENTS: usize = 1 << 16;
const KEPT_STEPS: u64 = 10_000;

/// The followed boids after a batch of steps, and before it.
#[derive(Clone)]
struct Tick {
    before: Arc<Followed>,
    after: Arc<Followed>,
    /// How many events had happened by then.
    events: u64,
}

/// How much a client has heard.
#[derive(Clone, Copy)]
pub(super) struct Heard {
    step: u64,
    events: u64,
}

/// What a client is to hear next.
pub(super) struct News {
    events: Vec<Happening>,
    tick: Tick,
}

impl News {
    pub fn heard(&self) -> Heard {
        Heard { step: self.tick.after.step, events: self.tick.events }
    }

    /// The events, then a move of every followed boid. So a client sees each boid move before it sees it eat.
    pub fn happenings(self) -> impl Iterator<Item = Happening> {
        let Tick { before, after, .. } = self.tick;
        let moves = (0..after.ids.len()).filter_map(move |index| {
            let id = after.ids[index];
            Some(Happening { event: StreamEvent::moved(&after, id)?, cause: StreamEvent::moved(&before, id) })
        });
        self.events.into_iter().chain(moves)
    }
}

pub(super) struct Backlog {
    pub worms: WormsOut,
    /// The last events, each with its step.
    log: VecDeque<(u64, Happening)>,
    earlier: VecDeque<Tick>,
    latest: Tick,
}

impl Backlog {
    pub fn new(start: Followed, worms: WormsOut) -> Self {
        let start = Arc::new(start);
        let latest = Tick { before: start.clone(), after: start, events: 0 };
        Self { worms, log: VecDeque::new(), earlier: VecDeque::new(), latest }
    }

    pub fn add(&mut self, events: Vec<Event>, followed: Followed) {
        let (step, total) = (followed.step, self.latest.events + events.len() as u64);
        for event in events {
            let entry = (event.t(), self.explain(event));
            if self.log.len() == KEPT_EVENTS {
                self.log.pop_front();
            }
            self.log.push_back(entry);
        }
        while self.log.pop_front_if(|(t, _)| *t + KEPT_STEPS < step).is_some() {}

        let tick = Tick { before: self.latest.after.clone(), after: Arc::new(followed), events: total };
        if self.earlier.len() == KEPT_TICKS {
            self.earlier.pop_front();
        }
        self.earlier.push_back(std::mem::replace(&mut self.latest, tick));
    }

    fn explain(&mut self, event: Event) -> Happening {
        let pop_up = self.worms.note(&event).map(StreamEvent::Simulated);
        let last_move = |boid| StreamEvent::moved(&self.latest.after, boid);
        let (event, cause) = match event {
            Event::WormPopsHisHeadUp { .. } => return Happening::planned(StreamEvent::Simulated(event)),
            Event::WormHid { .. } => (event, pop_up),
            Event::BoidCaught { predator_id, .. } => (event, last_move(predator_id)),
            Event::BoidBorn { parent_id, .. } => (event, parent_id.and_then(last_move)),
            Event::BoidDied { boid_id, .. } => (event, last_move(boid_id)),
            // A page written for Hades fails on an eater that it has never seen move.
            Event::WormEaten { t, worm_id, boid_id } => match last_move(boid_id) {
                None => (Event::WormHid { t, worm_id }, pop_up),
                moved => (event, moved),
            },
        };
        Happening { event: StreamEvent::Simulated(event), cause }
    }

    /// What a new client hears first.
    pub fn greeting(&self) -> News {
        self.afresh(StreamEvent::SimulationStarted { t: 0 })
    }

    pub fn has_news(&self, heard: Heard) -> bool {
        heard.step < self.latest.after.step
    }

    pub fn news(&self, heard: Heard) -> News {
        let forgotten = self.latest.events - self.log.len() as u64;
        if heard.events < forgotten {
            let count = self.latest.events - heard.events;
            return self.afresh(StreamEvent::EventsDropped { t: self.latest.after.step, count });
        }
        let tick = self.earlier.iter().find(|tick| tick.before.step == heard.step && tick.after.step > heard.step);
        let tick = tick.unwrap_or(&self.latest).clone();
        let unheard = self.log.range((heard.events - forgotten) as usize..(tick.events - forgotten) as usize);
        News { events: unheard.map(|(_, happening)| happening.clone()).collect(), tick }
    }

    /// `reason`, and then the present: the worms that are out and the followed boids.
    fn afresh(&self, reason: StreamEvent) -> News {
        let mut pop_ups: Vec<&Event> = self.worms.pop_ups().collect();
        pop_ups.sort_by_key(|event| event.t());
        let pop_ups = pop_ups.into_iter().cloned().map(StreamEvent::Simulated).map(Happening::planned);
        let events = std::iter::once(Happening { event: reason, cause: None }).chain(pop_ups).collect();
        News { events, tick: self.latest.clone() }
    }
}
