// One round of a merge sort within each crowded cell: every boid finds its own new ticket. `parameters.rounds` are
// done. With no such cell, the pass ends at once.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::grid::spatial_index::cell_start;
import package::grid::sort::{key_at, rank_among, rounds_for, run_after, set_key};
import package::grid::tickets::{Ticket, set_ticket, ticket_of};
import package::supplied::parameters::parameters;

var<storage> fullest_cell: u32;

fn merge_one(slot: u32, rounds: u32) {
    let ticket = ticket_of(slot);
    let start = cell_start(ticket.cell);
    let count = cell_start(ticket.cell + 1u) - start;
    if rounds >= rounds_for(count) {
        return;
    }
    let key = key_at(start + ticket.place, rounds);
    let merged = run_after(rounds + 1u);
    let first = ticket.place & ~(merged - 1u);
    let place = first + rank_among(key, start + first, start + min(first + merged, count), rounds);
    set_ticket(slot, Ticket(ticket.cell, place));
    set_key(start + place, rounds + 1u, key);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn merge(thread: Thread) {
    enter_world(thread);
    let part = parameters.part;
    if parameters.rounds >= rounds_for(fullest_cell) || thread_index(thread) >= part.stride {
        return;
    }
    for (var slot = part.first + thread_index(thread); slot < end_slot(); slot += part.stride) {
        merge_one(slot, parameters.rounds);
    }
}
