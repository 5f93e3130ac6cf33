// One atomic add gives both a cell's count and the boid's ticket: its index within the cell, in arbitrary order.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::grid::cells::cell_index;
import package::grid::segments::grid_of_slot;
import package::supplied::columns::positions;

var<storage, read_write> cell_counts: array<atomic<u32>>;
var<storage, read_write> tickets: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    let slot = thread_index(thread);
    if slot < part.end {
        tickets[slot] = atomicAdd(&cell_counts[cell_index(grid_of_slot(slot), positions[slot])], 1u);
    }
}
