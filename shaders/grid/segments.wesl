// The grid of each segment, which is one species in one world. A segment fills one range of slots.
//
// SEGMENTS: how many there are. SEGMENT_CAPACITY: how many the table has room for, a power of two.

import constants::{SEGMENTS, SEGMENT_CAPACITY};
import package::base::types::Grid;

// Up to this many, a choice among all of them costs less than reads at an index that differs from lane to lane.
const FEW_SEGMENTS = 8u;

var<uniform> grids: array<Grid, SEGMENT_CAPACITY>;

// Rules run in the first world, whose segments come first.
fn grid_of_species(species: u32) -> Grid {
    return grids[species];
}

fn grid_of_slot(slot: u32) -> Grid {
    if SEGMENTS <= FEW_SEGMENTS {
        var grid = grids[0];
        for (var next = 1u; next < SEGMENTS; next++) {
            if slot >= grids[next].first_slot {
                grid = grids[next];
            }
        }
        return grid;
    }
    var segment = 0u;
    for (var leap = SEGMENT_CAPACITY / 2u; leap > 0u; leap /= 2u) {
        segment += select(0u, leap, segment + leap < SEGMENTS && slot >= grids[segment + leap].first_slot);
    }
    return grids[segment];
}
