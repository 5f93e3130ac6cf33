// Moves the state into order, as the snapshot that this step's rules read.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::grid::segments::grid_of_species;
import package::grid::spatial_index::cell_start;
import package::grid::sort::{FEW, key_at, keys, rank_among, rounds_for};
import package::grid::tickets::ticket_of;
import package::supplied::columns::{positions, velocities};
import package::supplied::columns_mut::{old_positions, old_velocities, rows};
import package::supplied::parameters::parameters;

// So many others of a cell are read at once. Few cells have more, and a loop would wait for each in turn.
const USUAL_OTHERS = 5u;

// Whether the cell's `index`th other boid exists, and has a lower row than the one at `own`.
fn is_before(own: u32, start: u32, end: u32, index: u32) -> u32 {
    let other = start + index + u32(start + index >= own);
    return u32((other < end) & (keys[other] < keys[own]));
}

fn rank_by_row(own: u32, start: u32, end: u32) -> u32 {
    var rank = 0u;
    for (var index = 0u; index < USUAL_OTHERS; index++) {
        rank += is_before(own, start, end, index);
    }
    if end - start > USUAL_OTHERS + 1u {
        for (var index = USUAL_OTHERS; index < end - start - 1u; index++) {
            rank += is_before(own, start, end, index);
        }
    }
    return rank;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let ticket = ticket_of(slot);
    let start = cell_start(ticket.cell);
    let end = cell_start(ticket.cell + 1u);
    let own = start + ticket.place;
    var row = keys[own];
    var sorted = start;
    if end - start > FEW {
        let rounds = rounds_for(end - start);
        let key = key_at(own, rounds);
        row = key.y;
        sorted += rank_among(key, start, end, rounds);
    } else {
        sorted += rank_by_row(own, start, end);
    }
    @if(TURNOVER) {
        sorted += grid_of_species(parameters.part.level).gap;
    }
    old_positions[sorted] = positions[slot];
    old_velocities[sorted] = velocities[slot];
    rows[sorted] = row;
}
