// What the searches have told a boid in this step.

import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::ration::{is_refused, is_retry};
import package::base::space::world;
import package::base::types::{DEFERRED, SAMPLED};
import package::step::boid::Boid;
import package::supplied::columns_mut::senses;

// Stores a boid's `senses` word, with the SAMPLED flag if `sampled`. The counters count each boid once a step.
fn set_senses(boid: Boid, word: u32, sampled: bool) {
    if sampled && (word & SAMPLED) == 0u {
        atomicMax(&counters[seat.world].most_sampled, atomicAdd(&counters[seat.world].sampled, 1u) + 1u);
    }
    let flagged = word | select(0u, SAMPLED, sampled);
    senses[boid.slot] = flagged;
    if boid.id == world.step.inspected {
        counters[seat.world].report.senses = flagged;
    }
}

// Call it after a boid's search by radius. If the pool has refused that, it marks the boid as unfinished. A retry
// concludes only the boids with that mark.
fn may_conclude(slot: u32) -> bool {
    if !is_retry() && !is_refused {
        return true;
    }
    let word = senses[slot];
    let is_due = !is_retry() || word >= DEFERRED;
    senses[slot] = select(word & ~DEFERRED, word | DEFERRED, is_due && is_refused);
    return is_due && !is_refused;
}
