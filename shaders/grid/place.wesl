// Puts each boid's key at its ticket, where the others of its cell can see it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::vector::{morton, narrow};
import package::grid::cells::in_cell_units;
import package::grid::spatial_index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{FEW, SortKey, keys, set_key};
import package::grid::tickets::ticket_of;
import package::supplied::columns::{positions, rows};
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let ticket = ticket_of(slot);
    let start = cell_start(ticket.cell);
    let at = start + ticket.place;
    if cell_start(ticket.cell + 1u) - start > FEW {
        let in_cell = fract(narrow(in_cell_units(grid_of_slot(slot), positions[slot])));
        set_key(at, 0u, SortKey(morton(in_cell), rows[slot]));
    } else {
        keys[at] = rows[slot];
    }
}
