// The store holds every column that the sort doesn't move, the attributes included. It is one buffer, so one more
// column takes none of a pass's 8 storage bindings. Each column is a plane of words, by id.
//
// A column that rules read of other boids also has a snapshot: a later plane, by slot, with its values from before the
// step. Neighbours in space are neighbours there, and nobody writes to it while the rules read.
//
// PLANES: how many are by id. SNAPSHOTS: a bit for each of those that has a snapshot.

import constants::{PLANES, SNAPSHOTS};
import package::base::ensemble::seat;
import package::base::space::world;

@if(!WRITES_STORE) var<storage> store: array<u32>;
@if(WRITES_STORE && !WRITES_OTHERS) var<storage, read_write> store: array<u32>;
@if(WRITES_STORE && WRITES_OTHERS) var<storage, read_write> store: array<atomic<u32>>;

fn place_by_id(plane: u32, id: u32) -> u32 {
    return plane * world.all_ids + seat.first_id + id;
}

fn place_in_snapshot(plane: u32, slot: u32) -> u32 {
    return (PLANES + countOneBits(SNAPSHOTS & ((1u << plane) - 1u))) * world.all_ids + slot;
}

fn load(place: u32) -> u32 {
    @if(WRITES_OTHERS) return atomicLoad(&store[place]);
    @if(!WRITES_OTHERS) return store[place];
}

fn word_of(plane: u32, id: u32) -> u32 {
    return load(place_by_id(plane, id));
}

fn old_word(plane: u32, slot: u32) -> u32 {
    return load(place_in_snapshot(plane, slot));
}

fn set_word(plane: u32, id: u32, word: u32) {
    @if(WRITES_OTHERS) atomicStore(&store[place_by_id(plane, id)], word);
    @if(!WRITES_OTHERS) {
        store[place_by_id(plane, id)] = word;
    }
}

// These two are for the passes in which many threads may write to one boid.
fn add_to_word(plane: u32, id: u32, word: u32) {
    atomicAdd(&store[place_by_id(plane, id)], word);
}

fn raise_word(plane: u32, id: u32, word: u32) {
    atomicMax(&store[place_by_id(plane, id)], word);
}
