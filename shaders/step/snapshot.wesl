// Copies the columns that rules read of other boids into the order of the slots.

import constants::{PLANES, SNAPSHOTS};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::store::{place_in_snapshot, store, word_of};
import package::supplied::columns::ids;
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn snapshot(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    for (var plane = 0u; plane < PLANES; plane++) {
        if ((SNAPSHOTS >> plane) & 1u) == 1u {
            store[place_in_snapshot(plane, slot)] = word_of(plane, ids[slot]);
        }
    }
}
