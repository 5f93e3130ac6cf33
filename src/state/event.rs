//! What happens to worms and boids.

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
    WormEaten { t: u64, worm_id: u64, boid_id: u64 },
    /// A hunter caught a boid.
    BoidCaught { t: u64, boid_id: u64, predator_id: u64 },
    /// A boid died, or left. `t` is the first step without it.
    BoidDied { t: u64, boid_id: u64, species: String, cause: CauseOfDeath },
    /// A boid was born, or arrived. `t` is the first step with it.
    BoidBorn { t: u64, boid_id: u64, species: String, parent_id: Option<u64> },
}

/// Why a boid died. Of several causes in one step, the first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CauseOfDeath {
    /// A hunter that `kills` caught it.
    Caught,
    /// Its own rule called `die`.
    Rule,
    /// It reached its `lifespan`.
    Age,
    /// It left the world through an `"exit"`.
    Exit,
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
            Self::BoidCaught { t, boid_id, .. } => (t, 1, boid_id),
            Self::BoidBorn { t, boid_id, .. } => (t, 2, boid_id),
            Self::BoidDied { t, boid_id, .. } => (t, 3, boid_id),
            Self::WormHid { t, worm_id } => (t, 4, worm_id),
            Self::WormPopsHisHeadUp { t, worm_id, .. } => (t, 5, worm_id),
        }
    }
}
