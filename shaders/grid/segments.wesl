// The grid of each segment, which is one species in one world. A segment fills one range of slots.
//
// SPECIES: how many a world has.

import constants::SPECIES;
import package::base::ensemble::seat;
import package::base::types::{MOST_SPECIES, Grid};

// As many as a uniform buffer is sure to hold.
const MOST_SEGMENTS = 768u;

@if(ENSEMBLE) var<uniform> grids: array<Grid, MOST_SEGMENTS>;
@if(!ENSEMBLE) var<uniform> grids: array<Grid, MOST_SPECIES>;

fn grid_of_species(species: u32) -> Grid {
    return grids[seat.first_segment + species];
}

// `among` has a bit for each species. Compilers remove a loop over such indices that runs once, unlike one over bits.
fn nth_species(among: u32, index: u32) -> u32 {
    var left = among;
    for (var earlier = 0u; earlier < index; earlier++) {
        left &= left - 1u;
    }
    return firstTrailingBit(left);
}

// A choice among all of them costs less than reads at an index that differs from lane to lane.
fn grid_of_slot(slot: u32) -> Grid {
    var grid = grid_of_species(0u);
    for (var next = 1u; next < SPECIES; next++) {
        if slot >= grid_of_species(next).first_slot {
            grid = grid_of_species(next);
        }
    }
    return grid;
}
