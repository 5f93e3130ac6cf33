// Puts each boid's key at its ticket, where the others of its cell can see it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::base::vector::{morton, narrow};
import package::grid::cells::{cell_index, in_cell_units};
import package::grid::index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{FEW, SortKey};
import package::supplied::columns::{ids, positions};

var<storage> tickets: array<u32>;
var<storage, read_write> keys: array<SortKey>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= part.end {
        return;
    }
    let grid = grid_of_slot(slot);
    let position = positions[slot];
    let cell = cell_index(grid, position);
    let start = cell_start(cell);
    let in_space = morton(fract(narrow(in_cell_units(grid, position))));
    keys[start + tickets[slot]] = SortKey(select(0u, in_space, cell_start(cell + 1u) - start > FEW), ids[slot]);
}
