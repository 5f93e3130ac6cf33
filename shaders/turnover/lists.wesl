// The members of each set, in rising order. They borrow the sort's keys, which are of no more use in this step.

import constants::SPECIES;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::turnover::agenda::reckonings;
import package::turnover::marks::{FREE_ROWS, SETS, bits_at, rank_of_word, words_per_set};

var<storage, read_write> lists: array<u32>;

fn member_of_rank(group: u32, rank: u32) -> u32 {
    return lists[group * world.count + rank];
}

// After the lists: for the slot of each newborn, the row that its parent had, or NONE.
fn place_of_parent_row(slot: u32) -> u32 {
    return SETS * world.count + slot;
}

// Of the free rows, only those are listed that the newborn need.
@compute @workgroup_size(WORKGROUP_SIZE)
fn list_members(thread: Thread) {
    let group = thread_index(thread) / words_per_set();
    if group >= SETS {
        return;
    }
    let word = thread_index(thread) - group * words_per_set();
    let last = reckonings[SPECIES - 1u];
    let end = select(world.count, last.first_free + last.births, group == FREE_ROWS);
    var bits = bits_at(thread_index(thread));
    for (var rank = rank_of_word(group, word); bits != 0u && rank < end; rank++) {
        lists[group * world.count + rank] = 32u * word + firstTrailingBit(bits);
        bits &= bits - 1u;
    }
}
