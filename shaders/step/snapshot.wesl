// Copies the columns that rules read of other boids into the order of the slots, and starts the count of meals anew.

@if(COUNTS_MEALS) import constants::MEALS;
import constants::{PLANES, SNAPSHOTS};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::store::{place_in_snapshot, set_word, store, word_of};
import package::supplied::columns::rows;
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn snapshot(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    for (var plane = 0u; plane < PLANES; plane++) {
        if ((SNAPSHOTS >> plane) & 1u) == 1u {
            store[place_in_snapshot(plane, slot)] = word_of(plane, rows[slot]);
        }
    }
    // Most boids have had none.
    @if(COUNTS_MEALS) if word_of(MEALS, rows[slot]) != 0u {
        set_word(MEALS, rows[slot], 0u);
    }
}
