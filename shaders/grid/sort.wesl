// What the passes of the sort share. Boids are ordered by segment, then cell, then key. Keys are unique, so
// the order depends on the state alone and never on which atomic came first. `part.end` is the number of slots.
//
// RUN: a cell of up to this many is ordered by comparing all pairs, and a fuller one by merging such runs.

import constants::RUN;

// Runs that one round of merging joins.
const WAYS = 8u;
// Cells with more boids than this are sorted in Z-order, so that samples are even and the tree's boxes are tight.
const FEW = 16u;

// A Z-order place in the cell, and an id.
alias SortKey = vec2u;

fn precedes(a: SortKey, b: SortKey) -> bool {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

// The number of merge rounds that sort a cell of `count` boids. Each moves the keys to the other half of `keys`.
fn rounds_for(count: u32) -> u32 {
    return select(0u, 2u + firstLeadingBit((count - 1u) / RUN) / 3u, count > RUN);
}
