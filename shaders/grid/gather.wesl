// Moves the state into order, as the snapshot that this step's rules read.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::base::vector::Vector;
import package::grid::cells::cell_index;
import package::grid::sort::{FEW, SortKey, grid_of, precedes, rounds_for};

var<storage> positions: array<Vector>;
var<storage> velocities: array<Vector>;
var<storage> cell_starts: array<u32>;
var<storage> tickets: array<u32>;
var<storage> keys: array<SortKey>;
var<storage, read_write> old_positions: array<Vector>;
var<storage, read_write> old_velocities: array<Vector>;
var<storage, read_write> ids: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let position = positions[slot];
    let cell = cell_index(grid_of(slot), position);
    let start = cell_starts[cell];
    let end = cell_starts[cell + 1u];
    let rounds = rounds_for(end - start);
    let own = start + tickets[slot] + (rounds & 1u) * world.count;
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
