// Flocking with neighbours that lie at any distance. `flock` serves most boids from the grid, and defers the rest.
// `list_deferred` lists those, so that `flock_deferred` has full waves of them for the tree, and `flock` carries none
// of its registers.
//
// PERCHES: as in within.wesl.
// The pass supplies `finder`, a module with these functions:
//   search_grid(boid), which returns whether it has found the neighbours
//   search_trees(boid), which returns whether it was cut short
//   conclude(boid, sampled), which applies the rules to what either has found

import package::base::counters::{counters, detect_truncated_loops};
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::ensemble::seat;
import package::base::enter::enter_world;
import package::base::ration::{is_refused, is_retry, rationed_thread};
import package::base::slots::end_slot;
import package::base::types::{DEFERRED, NONE};
import package::grid::spatial_index::spatial_index;
import package::grid::segments::grid_of_species;
@if(PERCHES) import package::perch::plan::is_resting;
import package::step::boid::boid_at;
@if(PERCHES) import package::step::flock::{Sums, apply_neighbour_rules};
import package::supplied::columns_mut::senses;
import package::supplied::finder::{conclude, search_grid, search_trees};
import package::supplied::parameters::parameters;

// In `senses`: the pool has refused the boid's search in the grid.
const UNFINISHED = NONE;

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot >= end_slot() {
        return;
    }
    let boid = boid_at(slot);
    @if(PERCHES) if is_resting(slot) {
        if !is_retry() {
            apply_neighbour_rules(boid, Sums(), 1u, false);
        }
        return;
    }
    let is_found = search_grid(boid);
    if is_retry() && senses[slot] != UNFINISHED {
        return;
    }
    if is_found {
        conclude(boid, false);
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
        conclude(boid, sampled);
    }
    detect_truncated_loops();
}
