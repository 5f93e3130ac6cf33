// Copies the attributes into the order of the slots, as the snapshot that this step's rules read.
//
// READS_FED: some rule reads `fed` too.

import constants::ATTRIBUTES;
import package::base::attributes::{FED, attributes, word_by_id, word_by_slot};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::supplied::columns::{fed_of, ids};
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather_attributes(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    for (var index = 0u; index < ATTRIBUTES; index++) {
        attributes[word_by_slot(index, slot)] = attributes[word_by_id(index, ids[slot])];
    }
    @if(READS_FED) {
        attributes[word_by_slot(FED, slot)] = fed_of(ids[slot]);
    }
}
