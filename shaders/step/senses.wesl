// What the searches have told a boid in this step.

import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::types::SAMPLED;
import package::step::boid::Boid;
import package::supplied::columns_mut::senses;

// Stores a boid's `senses` word, with the SAMPLED flag if `sampled`. The counters count each boid once a step.
fn set_senses(boid: Boid, word: u32, sampled: bool) {
    if sampled && (word & SAMPLED) == 0u {
        atomicMax(&counters[seat.world].most_sampled, atomicAdd(&counters[seat.world].sampled, 1u) + 1u);
    }
    senses[boid.slot] = word | select(0u, SAMPLED, sampled);
}
