//! What every stage may use besides the boids: the world's numbers, the counters and the event log.

pub(super) mod counters;
pub(super) mod events;
pub(super) mod words;
pub(super) mod world;
