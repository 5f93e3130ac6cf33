// Flocking with the k nearest. `flock` serves most boids from the grid, and defers the rest. `list_deferred` lists
// those, so that `flock_deferred` has full waves of them for the tree, and `flock` carries none of its registers.
//
// The tree may visit 64 times `neighbour_budget` candidates, so only a small dispatch is sure to end before the GPU's
// timeout. Few boids need that many, so a large flock first runs a quick round limited to one budget, and the boids
// that ran out search again in small dispatches.
//
// COUNTS_FIRST: as in own.wesl.

import constants::SHORTLIST;
import package::base::counters::{counters, detect_truncated_loops};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::ensemble::share;
import package::base::enter::enter_world;
import package::base::space::offset_to;
import package::base::types::{DEFERRED, NONE};
import package::grid::index::index;
import package::grid::segments::grid_of_species;
import package::step::boid::{Boid, Candidate, boid_at};
import package::step::flock::{Sums, apply_neighbour_rules, report_farthest, visit};
import package::step::nearest_grid::search_grid;
import package::step::nearest_tree::search_trees;
import package::step::shortlist::{
    is_tied, kth_distance_squared, kth_id, nearest_distances_squared, nearest_slots, shortlist_length,
};
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

// The value of `part.level` in a round that another follows.
const QUICK_ROUND = 1u;

fn flock_with_shortlist(seeker: Boid, sampled: bool) {
    var boid = seeker;
    @if(COUNTS_FIRST) {
        boid.own.neighbours = shortlist_length();
    }
    report_farthest(boid, kth_distance_squared(), kth_id());
    var sums = Sums();
    for (var place = 0u; place < SHORTLIST; place++) {
        let other = nearest_slots[place];
        if other != NONE {
            let offset = offset_to(boid.position, old_positions[other]);
            visit(boid, Candidate(other, offset, old_velocities[other], nearest_distances_squared[place], true), &sums);
        }
    }
    apply_neighbour_rules(boid, sums, 1u, sampled);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    let boid = boid_at(slot);
    if search_grid(boid) && !is_tied() {
        flock_with_shortlist(boid, false);
    } else {
        senses[slot] = DEFERRED | atomicAdd(&counters[share.world].deferred[parameters.species], 1u);
    }
    detect_truncated_loops();
}

// The part's range is of places in the list.
@compute @workgroup_size(WORKGROUP_SIZE)
fn flock_deferred(thread: Thread) {
    enter_world(thread);
    let place = parameters.part.first + thread_index(thread);
    if place >= min(parameters.part.end, atomicLoad(&counters[share.world].deferred[parameters.species])) {
        return;
    }
    let slot = index[grid_of_species(parameters.species).deferred + place];
    if senses[slot] < DEFERRED {
        return;
    }
    let boid = boid_at(slot);
    let is_quick = parameters.part.level == QUICK_ROUND;
    let sampled = search_trees(boid, is_quick);
    if !(sampled && is_quick) {
        flock_with_shortlist(boid, sampled);
    }
    detect_truncated_loops();
}
