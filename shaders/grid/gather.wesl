// Moves the state into order, as the snapshot that this step's rules read.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::grid::cells::cell_index;
import package::grid::index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{FEW, SortKey, precedes, rounds_for};
import package::supplied::columns::{positions, velocities};
import package::supplied::columns_mut::{ids, old_positions, old_velocities};

var<storage> tickets: array<u32>;
var<storage> keys: array<SortKey>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= part.end {
        return;
    }
    let position = positions[slot];
    let cell = cell_index(grid_of_slot(slot), position);
    let start = cell_start(cell);
    let end = cell_start(cell + 1u);
    let rounds = rounds_for(end - start);
    let own = start + tickets[slot] + (rounds & 1u) * part.end;
    let id = keys[own].y;
    var sorted = start;
    if rounds > 0u {
        sorted += tickets[slot];
    } else if end - start > FEW {
        let key = keys[own];
        for (var other = start; other < end; other++) {
            sorted += u32(precedes(keys[other], key));
        }
    } else if end - start > 1u {
        for (var other = start; other < end; other++) {
            sorted += u32(keys[other].y < id);
        }
    }
    old_positions[sorted] = position;
    old_velocities[sorted] = velocities[slot];
    ids[sorted] = id;
}
