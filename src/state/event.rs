//! What happens to worms and prey.

use serde::Serialize;

/// Something that happened at step `t`. It serialises as `{"event_type": …, "event_contents": {…}}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event_type", content = "event_contents")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named by the events file")]
pub enum Event {
    /// A worm popped up.
    WormPopsHisHeadUp { t: u64, worm_id: u64, worm_position: Vec<f32> },
    /// A worm's time ran out.
    WormHid { t: u64, worm_id: u64 },
    /// A boid ate a worm.
    WormEaten { t: u64, worm_id: u64, boid_id: u32 },
    /// A hunter caught a boid.
    BoidCaught { t: u64, boid_id: u32, predator_id: u32 },
}

impl Event {
    pub(crate) fn pop_up(worm: &super::Worm, dimensions: usize) -> Self {
        let worm_position = worm.position.to_array()[..dimensions].to_vec();
        Self::WormPopsHisHeadUp { t: worm.popped_up, worm_id: worm.id, worm_position }
    }

    /// The step at which it happened.
    pub fn t(&self) -> u64 {
        self.order().0
    }

    /// Sorts by time, then as things happen (the end of one step, the start of the next), then by id.
    pub(crate) fn order(&self) -> (u64, u8, u64) {
        match *self {
            Self::WormEaten { t, worm_id, .. } => (t, 0, worm_id),
            Self::BoidCaught { t, boid_id, .. } => (t, 1, boid_id.into()),
            Self::WormHid { t, worm_id } => (t, 2, worm_id),
            Self::WormPopsHisHeadUp { t, worm_id, .. } => (t, 3, worm_id),
        }
    }
}
