// Flocking with the k nearest.
//
// A search may visit 64 times `neighbour_budget` candidates, so only a small dispatch is sure to end before the GPU's
// timeout. Few boids need that many, so a large flock first runs a quick round limited to one budget, and the boids
// that ran out search again in small dispatches.

import constants::SHORTLIST;
import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::offset_to;
import package::base::types::{DEFERRED, NONE};
import package::step::boid::{Candidate, boid_at};
import package::step::flock::{Sums, apply_neighbour_rules, report_farthest, visit};
import package::step::nearest::{
    kth_distance_squared, nearest_distances_squared, nearest_ids, nearest_slots, search_nearest,
};
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

// Values of `part.level`. It is 0 when there is only one round.
const QUICK_ROUND = 1u;
const SECOND_ROUND = 2u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end || (parameters.part.level == SECOND_ROUND && senses[slot] != DEFERRED) {
        return;
    }
    let boid = boid_at(slot);
    let sampled = search_nearest(boid, parameters.part.level == QUICK_ROUND);
    if sampled && parameters.part.level == QUICK_ROUND {
        senses[slot] = DEFERRED;
        detect_truncated_loops();
        return;
    }
    var sums = Sums();
    for (var place = 0u; place < SHORTLIST; place++) {
        let other = nearest_slots[place];
        if other != NONE {
            let offset = offset_to(boid.position, old_positions[other]);
            visit(boid, Candidate(other, offset, old_velocities[other], nearest_distances_squared[place], true), &sums);
        }
    }
    report_farthest(boid, kth_distance_squared(), nearest_ids[SHORTLIST - 1u]);
    apply_neighbour_rules(boid, sums, 1u, sampled);
    detect_truncated_loops();
}
