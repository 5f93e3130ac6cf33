// Lets a rationed step go on, or stops it. Its dispatches are indirect, and once the step has stalled this gives them
// no workgroups. So the flock stays just as it was at the stall, however many steps the host has queued behind it.

import package::base::counters::counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};

// The fullest cell that the sort may go on with, and the place of the pass that waits for it.
struct SortLimit {
    fullest_cell: u32,
    place: u32,
}

// The workgroups of each pass along x, y and z, as the host wants them and as they are dispatched.
var<storage> wanted: array<u32>;
var<storage, read_write> granted: array<u32>;
var<storage> fullest_cell: u32;
var<uniform> sort_limit: SortLimit;

fn grant(lane: u32, is_open: bool) {
    for (var word = lane; word < arrayLength(&granted); word += WORKGROUP_SIZE) {
        granted[word] = select(0u, wanted[word], is_open);
    }
}

// Ahead of a step, and after each rationed search. It also fills the pool for the next.
@compute @workgroup_size(WORKGROUP_SIZE)
fn gate(thread: Thread) {
    grant(thread.lane.x, atomicLoad(&counters[0].rationing.stalled) == 0u);
    if thread.lane.x == 0u {
        atomicStore(&counters[0].rationing.drawn, 0u);
    }
}

// Ahead of the passes that order each cell, whose work grows with the fullest.
@compute @workgroup_size(WORKGROUP_SIZE)
fn gate_sort(thread: Thread) {
    let was_open = atomicLoad(&counters[0].rationing.stalled) == 0u;
    grant(thread.lane.x, was_open && fullest_cell <= sort_limit.fullest_cell);
    if thread.lane.x == 0u && was_open {
        counters[0].rationing.fullest_cell = fullest_cell;
        if fullest_cell > sort_limit.fullest_cell {
            atomicStore(&counters[0].rationing.stalled, sort_limit.place + 1u);
        }
    }
}
