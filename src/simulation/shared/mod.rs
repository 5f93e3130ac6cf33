//! What every stage may use besides the boids: the world's numbers, the counters and the event log.

pub(super) mod counters;
mod events;
mod headcounts;
mod lattices;
mod words;
mod world;

pub(super) use headcounts::{Headcount, Headcounts};
pub(super) use lattices::field_places;
pub(crate) use {
    counters::Report,
    events::AskedEvents,
    words::{NONE, split_time},
};
pub(super) use {
    counters::{CounterBuffer, Counters, MOST_SEARCHES, Rationing},
    events::{EventLog, LogMark},
    words::{NEIGHBOUR_BITS, SAMPLED, from_words, words},
    world::{MOST_WORLDS, Step, WorldUniforms},
};
