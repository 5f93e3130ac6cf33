// Three sets, each a bit for each slot or row: the dying, the parents, and the free rows. `judge` raises their `flags`.
// Those are then copied to `marks` and counted, after which any thread can find a set's nth member.

import package::base::space::world;

const FREE_ROWS = 0u;
const DYING = 1u;
const PARENTS = 2u;
const SETS = 3u;

// The rows that are taken, which last from step to step, and the other two sets. Then each parent's id, by its slot.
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

fn set_parent(slot: u32, id: vec2u) {
    atomicStore(&flags[SETS * words_per_set() + 2u * slot], id.x);
    atomicStore(&flags[SETS * words_per_set() + 2u * slot + 1u], id.y);
}

fn parent_at(slot: u32) -> vec2u {
    let place = SETS * words_per_set() + 2u * slot;
    return vec2u(atomicLoad(&flags[place]), atomicLoad(&flags[place + 1u]));
}

fn bits_at(word: u32) -> u32 {
    return marks[arrayLength(&marks) - 1u - word];
}

fn is_member(group: u32, index: u32) -> bool {
    return ((bits_at(group * words_per_set() + index / 32u) >> (index % 32u)) & 1u) == 1u;
}

// A member's rank counts those of the earlier sets too.
fn rank_of(group: u32, index: u32) -> u32 {
    let word = group * words_per_set() + index / 32u;
    return marks[word] + countOneBits(bits_at(word) & ((1u << (index % 32u)) - 1u));
}

fn member_of_rank(group: u32, rank: u32) -> u32 {
    let first = group * words_per_set();
    var word = first;
    for (var left = words_per_set(); left > 1u; left -= left / 2u) {
        word += select(0u, left / 2u, marks[word + left / 2u] <= rank);
    }
    let bits = bits_at(word);
    let within = rank - marks[word];
    var bit = 0u;
    for (var half = 16u; half > 0u; half /= 2u) {
        bit += select(0u, half, countOneBits(bits & ((1u << (bit + half)) - 1u)) <= within);
    }
    return (word - first) * 32u + bit;
}
