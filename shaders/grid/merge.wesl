// One round of a merge sort within each crowded cell: every boid finds its own new ticket. `part.level` rounds are
// done. With no such cell, the pass ends at once.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::grid::cells::cell_index;
import package::grid::index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{key_at, rank_among, rounds_for, run_after, set_key};
import package::supplied::columns::positions;
import package::supplied::parameters::parameters;

var<storage> fullest_cell: u32;
var<storage, read_write> tickets: array<u32>;

fn merge_one(slot: u32, rounds: u32) {
    let cell = cell_index(grid_of_slot(slot), positions[slot]);
    let start = cell_start(cell);
    let count = cell_start(cell + 1u) - start;
    if rounds >= rounds_for(count) {
        return;
    }
    let key = key_at(start + tickets[slot], rounds);
    let merged = run_after(rounds + 1u);
    let first = tickets[slot] & ~(merged - 1u);
    let ticket = first + rank_among(key, start + first, start + min(first + merged, count), rounds);
    tickets[slot] = ticket;
    set_key(start + ticket, rounds + 1u, key);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn merge(thread: Thread) {
    enter_world(thread);
    let part = parameters.part;
    if part.level >= rounds_for(fullest_cell) || thread_index(thread) >= part.stride {
        return;
    }
    for (var slot = part.first + thread_index(thread); slot < part.end; slot += part.stride) {
        merge_one(slot, part.level);
    }
}
