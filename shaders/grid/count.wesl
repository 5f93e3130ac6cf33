// One atomic add gives both a cell's count and the boid's ticket: its index within the cell, in arbitrary order.

import package::base::counters::reset_step_counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::grid::cells::cell_index;
import package::grid::segments::grid_of_slot;
import package::supplied::columns::positions;
import package::supplied::parameters::parameters;

var<storage, read_write> cell_counts: array<atomic<u32>>;
var<storage, read_write> tickets: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    enter_world(thread);
    if thread_index(thread) == 0u {
        reset_step_counters();
    }
    let slot = parameters.part.first + thread_index(thread);
    if slot < parameters.part.end {
        tickets[slot] = atomicAdd(&cell_counts[cell_index(grid_of_slot(slot), positions[slot])], 1u);
    }
}
