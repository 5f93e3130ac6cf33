// Three sets, each a bit for each slot or row: the dying, the parents, and the free rows. `judge` raises their `flags`.
// Those are then copied to `marks` and counted, so that `list_members` can write each set out in order.

import package::base::space::world;

const FREE_ROWS = 0u;
const DYING = 1u;
const PARENTS = 2u;
const SETS = 3u;

// The rows that are taken, which last from step to step, and the other two sets. Then each parent, by its slot.
var<storage, read_write> flags: array<atomic<u32>>;
// How many members come before each word of the sets. The words themselves are at the buffer's end.
var<storage> marks: array<u32>;

fn words_per_set() -> u32 {
    return world.all_rows / 32u + 1u;
}

fn raise_flag(group: u32, index: u32) {
    atomicOr(&flags[group * words_per_set() + index / 32u], 1u << (index % 32u));
}

fn free_row(row: u32) {
    atomicAnd(&flags[row / 32u], ~(1u << (row % 32u)));
}

fn take_row(row: u32) {
    raise_flag(FREE_ROWS, row);
}

// The two words of its id, and its row.
fn set_parent(slot: u32, parent: vec3u) {
    for (var word = 0u; word < 3u; word++) {
        atomicStore(&flags[SETS * words_per_set() + 3u * slot + word], parent[word]);
    }
}

fn parent_at(slot: u32) -> vec3u {
    let place = SETS * words_per_set() + 3u * slot;
    return vec3u(atomicLoad(&flags[place]), atomicLoad(&flags[place + 1u]), atomicLoad(&flags[place + 2u]));
}

fn bits_at(word: u32) -> u32 {
    return marks[arrayLength(&marks) - 1u - word];
}

// How many members of a set come before one of its words.
fn rank_of_word(group: u32, word: u32) -> u32 {
    return marks[group * words_per_set() + word] - marks[group * words_per_set()];
}

fn rank_of(group: u32, index: u32) -> u32 {
    let earlier = bits_at(group * words_per_set() + index / 32u) & ((1u << (index % 32u)) - 1u);
    return rank_of_word(group, index / 32u) + countOneBits(earlier);
}
