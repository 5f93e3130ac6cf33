// One round of a merge sort within each crowded cell. Every boid finds its own new ticket, so a million
// in one cell take six rounds of binary searches. With no such cell, the pass ends at once.

import constants::RUN;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::grid::cells::cell_index;
import package::grid::index::cell_start;
import package::grid::segments::grid_of_slot;
import package::grid::sort::{WAYS, SortKey, precedes, rounds_for};
import package::supplied::columns::positions;

var<storage> fullest_cell: u32;
var<storage, read_write> tickets: array<u32>;
var<storage, read_write> keys: array<SortKey>;

// How many of a sorted range precede `key`.
fn rank_in_sorted(key: SortKey, first: u32, end: u32) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        let before = precedes(keys[middle], key);
        low = select(low, middle + 1u, before);
        high = select(middle, high, before);
    }
    return low - first;
}

fn merge_one(slot: u32) {
    let cell = cell_index(grid_of_slot(slot), positions[slot]);
    let start = cell_start(cell);
    let count = cell_start(cell + 1u) - start;
    if part.level >= rounds_for(count) {
        return;
    }
    let source = start + (part.level & 1u) * part.end;
    let key = keys[source + tickets[slot]];

    // Round 0 merges runs of one key, many ways.
    let merged = RUN << (3u * part.level);
    let run = select(merged / WAYS, 1u, part.level == 0u);
    let first = tickets[slot] & ~(merged - 1u);
    let end = source + min(first + merged, count);
    var ticket = first;
    for (var at = source + first; at < end; at += run) {
        ticket += rank_in_sorted(key, at, min(at + run, end));
    }
    tickets[slot] = ticket;
    keys[start + (~part.level & 1u) * part.end + ticket] = key;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn merge(thread: Thread) {
    if part.level >= rounds_for(fullest_cell) {
        return;
    }
    // Few threads, so that the pass is cheap when it has nothing to do.
    for (var slot = thread_index(thread); slot < part.end; slot += part.stride) {
        merge_one(slot);
    }
}
