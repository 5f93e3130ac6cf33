// Puts each boid's key at its ticket, where the others of its cell can see it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::vector::{morton, narrow};
import package::grid::cells::{cell_index, in_cell_units};
import package::grid::index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{FEW, SortKey, keys, set_key};
import package::supplied::columns::{ids, positions};
import package::supplied::parameters::parameters;

var<storage> tickets: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    let grid = grid_of_slot(slot);
    let position = positions[slot];
    let cell = cell_index(grid, position);
    let start = cell_start(cell);
    let at = start + tickets[slot];
    if cell_start(cell + 1u) - start > FEW {
        set_key(at, 0u, SortKey(morton(fract(narrow(in_cell_units(grid, position)))), ids[slot]));
    } else {
        keys[at] = ids[slot];
    }
}
