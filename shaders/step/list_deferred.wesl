// Lists the boids whose search for neighbours was deferred. The list is in `index`, which that search can only read,
// since it has no binding to spare. `part.level` is the species.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::types::DEFERRED;
import package::grid::segments::grid_of_species;
import package::supplied::columns::senses;
import package::supplied::parameters::parameters;

var<storage, read_write> spatial_index: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn list_deferred(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot < end_slot() && senses[slot] >= DEFERRED {
        spatial_index[grid_of_species(parameters.part.level).deferred + senses[slot] - DEFERRED] = slot;
    }
}
