// What the passes of the sort share. Boids are ordered by species, then cell, then key. Keys are unique, so
// the order depends on the state alone and never on which atomic came first.
//
// SPECIES_COUNT: how many species there are.
// RUN: a cell of up to this many is ordered by comparing all pairs, and a fuller one by merging such runs.

import constants::{RUN, SPECIES_COUNT};
import package::base::space::world;
import package::base::types::Grid;

// Runs that one round of merging joins.
const WAYS = 8u;
// Fuller cells than this are ordered in space, so that samples are even and the tree's boxes are tight.
const FEW = 16u;

// A Z-order place in the cell, and an id.
alias SortKey = vec2u;

fn precedes(a: SortKey, b: SortKey) -> bool {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

fn grid_of(slot: u32) -> Grid {
    var grid = world.grids[0];
    for (var next = 1u; next < SPECIES_COUNT; next++) {
        if slot >= world.grids[next].first_slot {
            grid = world.grids[next];
        }
    }
    return grid;
}

// How many rounds a cell takes before its boids know their places. Each round moves its keys to the other half of `keys`.
fn rounds_for(count: u32) -> u32 {
    return select(0u, 2u + firstLeadingBit((count - 1u) / RUN) / 3u, count > RUN);
}
