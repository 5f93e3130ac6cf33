// What the passes of the sort share. Boids are ordered by segment, then cell, then key. Keys are unique, so
// the order depends on the state alone and never on which atomic came first.
//
// A boid's place in its cell is the number of keys there that precede its own. In a crowded cell, rounds of `merge`
// first make sorted runs, so that `gather` can count those by binary search.
//
// RUN: the length of the first runs. A cell of up to this many needs none.
// WAY_BITS: a later round joins 2 to the power of this many runs.

import constants::{RUN, WAY_BITS};

// In a cell of up to this many boids the key is the row. A fuller one is in Z-order, so that samples are even and the
// tree's boxes are tight.
const FEW = 16u;

// A Z-order place in the cell, and a row.
alias SortKey = vec2u;

// Four planes of a word for each slot. Most cells use only the first. Each round moves the keys to the other pair.
var<storage, read_write> keys: array<u32>;

fn words_of(at: u32, rounds: u32) -> vec2u {
    return at + (2u * (rounds & 1u) + vec2u(1u, 0u)) * (arrayLength(&keys) / 4u);
}

fn key_at(at: u32, rounds: u32) -> SortKey {
    let words = words_of(at, rounds);
    return SortKey(keys[words.x], keys[words.y]);
}

fn set_key(at: u32, rounds: u32, key: SortKey) {
    let words = words_of(at, rounds);
    keys[words.x] = key.x;
    keys[words.y] = key.y;
}

fn precedes(a: SortKey, b: SortKey) -> bool {
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

// The number of rounds that a cell of `count` boids takes. It never asks for the leading bit of 0: FXC then takes
// the result for positive, and drops the code for no rounds.
fn rounds_for(count: u32) -> u32 {
    let further_runs = (max(count, 1u) - 1u) / RUN;
    return (firstLeadingBit(2u * further_runs + 1u) + WAY_BITS - 1u) / WAY_BITS;
}

// The length of the sorted runs after at least one round.
fn run_after(rounds: u32) -> u32 {
    return RUN << (WAY_BITS * (rounds - 1u));
}

// How many keys from `first` to `end` precede `key`, after some rounds. A run starts at `first`.
fn rank_among(key: SortKey, first: u32, end: u32, rounds: u32) -> u32 {
    var rank = 0u;
    if end - first <= RUN {
        for (var at = first; at < end; at++) {
            rank += u32(precedes(key_at(at, rounds), key));
        }
        return rank;
    }
    for (var run = first; run < end; run += run_after(rounds)) {
        var low = run;
        var high = min(run + run_after(rounds), end);
        while low < high {
            let middle = (low + high) / 2u;
            let before = precedes(key_at(middle, rounds), key);
            low = select(low, middle + 1u, before);
            high = select(middle, high, before);
        }
        rank += low - run;
    }
    return rank;
}
