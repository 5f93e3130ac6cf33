// Moves the state into order, as the snapshot that this step's rules read.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::grid::spatial_index::cell_start;
import package::grid::sort::{FEW, key_at, keys, rank_among, rounds_for};
import package::grid::tickets::ticket_of;
import package::supplied::columns::{positions, velocities};
import package::supplied::columns_mut::{ids, old_positions, old_velocities};
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    let ticket = ticket_of(slot);
    let start = cell_start(ticket.cell);
    let end = cell_start(ticket.cell + 1u);
    let own = start + ticket.place;
    var id = keys[own];
    var sorted = start;
    if end - start > FEW {
        let rounds = rounds_for(end - start);
        let key = key_at(own, rounds);
        id = key.y;
        sorted += rank_among(key, start, end, rounds);
    } else if end - start > 1u {
        for (var other = start; other < end; other++) {
            sorted += u32(keys[other] < id);
        }
    }
    old_positions[sorted] = positions[slot];
    old_velocities[sorted] = velocities[slot];
    ids[sorted] = id;
}
