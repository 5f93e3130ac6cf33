// Puts each boid's key at its ticket, where the others of its cell can see it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::base::vector::{Vector, morton, narrow};
import package::grid::cells::{cell_index, in_cell_units};
import package::grid::sort::{FEW, SortKey, grid_of};

var<storage> positions: array<Vector>;
var<storage> ids: array<u32>;
var<storage> cell_starts: array<u32>;
var<storage> tickets: array<u32>;
var<storage, read_write> keys: array<SortKey>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let grid = grid_of(slot);
    let position = positions[slot];
    let cell = cell_index(grid, position);
    let start = cell_starts[cell];
    let in_space = morton(fract(narrow(in_cell_units(grid, position))));
    keys[start + tickets[slot]] = SortKey(select(0u, in_space, cell_starts[cell + 1u] - start > FEW), ids[slot]);
}
