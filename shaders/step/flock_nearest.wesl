// Flocking with the k nearest. `flock` serves most boids from the grid, and defers the rest. `list_deferred` lists
// those, so that `flock_deferred` has full waves of them for the tree, and `flock` carries none of its registers.
//
// COUNTS_FIRST: as in own.wesl.

import constants::SHORTLIST;
import package::base::counters::{counters, detect_truncated_loops};
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::ensemble::seat;
import package::base::enter::enter_world;
import package::base::ration::{is_refused, is_retry, rationed_thread};
import package::base::slots::end_slot;
import package::base::space::offset_to;
import package::base::types::{DEFERRED, NONE};
import package::grid::spatial_index::spatial_index;
import package::grid::segments::grid_of_species;
import package::step::boid::{Boid, Candidate, boid_at};
import package::step::flock::{Sums, apply_neighbour_rules, visit};
import package::step::nearest_grid::search_grid;
import package::step::nearest_tree::search_trees;
import package::step::shortlist::{
    is_tied, kth_distance_squared, kth_row, nearest_distances_squared, nearest_slots, shortlist_length,
};
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

// In `senses`: the pool has refused the boid's search in the grid.
const UNFINISHED = NONE;

fn flock_with_shortlist(seeker: Boid, sampled: bool) {
    var boid = seeker;
    @if(COUNTS_FIRST) {
        boid.own.neighbours = shortlist_length();
    }
    if boid.is_inspected {
        counters[seat.world].report.farthest = kth_distance_squared();
        counters[seat.world].report.farthest_row = kth_row();
    }
    var sums = Sums();
    for (var place = 0u; place < SHORTLIST; place++) {
        let other = nearest_slots[place];
        if other != NONE {
            let offset = offset_to(boid.position, old_positions[other]);
            let distance_squared = nearest_distances_squared[place];
            visit(boid, Candidate(other, offset, old_velocities[other], distance_squared, true, true), &sums);
        }
    }
    apply_neighbour_rules(boid, sums, 1u, sampled);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot >= end_slot() {
        return;
    }
    let boid = boid_at(slot);
    let is_found = search_grid(boid) && !is_tied();
    if is_retry() && senses[slot] != UNFINISHED {
        return;
    }
    if is_found {
        flock_with_shortlist(boid, false);
    } else if is_refused {
        senses[slot] = UNFINISHED;
    } else {
        senses[slot] = DEFERRED | atomicAdd(&counters[seat.world].deferred[parameters.species], 1u);
    }
    detect_truncated_loops();
}

// The part's range is of places in the list. A boid that the pool refuses stays deferred.
@compute @workgroup_size(WORKGROUP_SIZE)
fn flock_deferred(thread: Thread) {
    enter_world(thread);
    let place = parameters.part.first + rationed_thread(thread);
    if place >= min(parameters.part.end, atomicLoad(&counters[seat.world].deferred[parameters.species])) {
        return;
    }
    let slot = spatial_index[grid_of_species(parameters.species).deferred + place];
    let boid = boid_at(slot);
    let sampled = search_trees(boid);
    if !is_refused && senses[slot] >= DEFERRED {
        flock_with_shortlist(boid, sampled);
    }
    detect_truncated_loops();
}
