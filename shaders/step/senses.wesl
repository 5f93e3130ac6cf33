// What the searches have told a boid in this step.

import package::base::counters::{step, counters};
import package::base::types::SAMPLED;
import package::step::boid::Boid;

var<storage, read_write> senses: array<u32>;

// Adds the SAMPLED flag if it is due. A boid counts as sampled once a step.
fn set_senses(boid: Boid, word: u32, sampled: bool) {
    if sampled && (word & SAMPLED) == 0u {
        atomicMax(&counters.most_sampled, atomicAdd(&counters.sampled, 1u) + 1u);
    }
    let flagged = word | select(0u, SAMPLED, sampled);
    senses[boid.slot] = flagged;
    if boid.id == step.inspected {
        counters.report.senses = flagged;
    }
}
