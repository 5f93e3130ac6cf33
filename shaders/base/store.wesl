// The store holds every column that the sort doesn't move, the attributes included. It is one buffer, so one more
// column takes none of a pass's 8 storage bindings. Each column is a plane of words, by row.
//
// A column that rules read of other boids also has a snapshot: a later plane, by slot, with its values from before the
// step. Neighbours in space are neighbours there, and nobody writes to it while the rules read.
//
// The last planes are scratch, also by slot, in which one pass of a step leaves something for a later one.
//
// PLANES: how many are by row. SNAPSHOTS: a bit for each of those that has a snapshot.

import constants::{PLANES, SNAPSHOTS};
import package::base::ensemble::seat;
import package::base::space::world;

@if(!WRITES_STORE) var<storage> store: array<u32>;
@if(WRITES_STORE && !WRITES_OTHERS) var<storage, read_write> store: array<u32>;
@if(WRITES_STORE && WRITES_OTHERS) var<storage, read_write> store: array<atomic<u32>>;

fn place_by_row(plane: u32, row: u32) -> u32 {
    return plane * world.all_rows + seat.first_row + row;
}

fn place_in_snapshot(plane: u32, slot: u32) -> u32 {
    return (PLANES + countOneBits(SNAPSHOTS & ((1u << plane) - 1u))) * world.all_rows + slot;
}

fn load(place: u32) -> u32 {
    @if(WRITES_OTHERS) return atomicLoad(&store[place]);
    @if(!WRITES_OTHERS) return store[place];
}

fn put(place: u32, word: u32) {
    @if(WRITES_OTHERS) atomicStore(&store[place], word);
    @if(!WRITES_OTHERS) {
        store[place] = word;
    }
}

fn word_of(plane: u32, row: u32) -> u32 {
    return load(place_by_row(plane, row));
}

fn old_word(plane: u32, slot: u32) -> u32 {
    return load(place_in_snapshot(plane, slot));
}

fn set_word(plane: u32, row: u32, word: u32) {
    put(place_by_row(plane, row), word);
}

fn scratch(plane: u32, slot: u32) -> u32 {
    return load(plane * world.all_rows + slot);
}

fn set_scratch(plane: u32, slot: u32, word: u32) {
    put(plane * world.all_rows + slot, word);
}

// These two are for the passes in which many threads may write to one boid.
fn add_to_word(plane: u32, row: u32, word: u32) {
    atomicAdd(&store[place_by_row(plane, row)], word);
}

fn raise_word(plane: u32, row: u32, word: u32) {
    atomicMax(&store[place_by_row(plane, row)], word);
}
