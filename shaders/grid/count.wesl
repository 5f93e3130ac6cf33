// One atomic add gives both a cell's count and the boid's place within the cell, in arbitrary order.

import package::base::counters::reset_step_counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::grid::tickets::{Ticket, cell_of_slot, set_ticket};
import package::supplied::parameters::parameters;

var<storage, read_write> cell_counts: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    enter_world(thread);
    if thread_index(thread) == 0u {
        reset_step_counters();
    }
    let slot = parameters.part.first + thread_index(thread);
    if slot < end_slot() {
        let cell = cell_of_slot(slot);
        set_ticket(slot, Ticket(cell, atomicAdd(&cell_counts[cell], 1u)));
    }
}
