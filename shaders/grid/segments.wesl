// The grid of each segment, which is one species in one world. A segment fills one range of slots.
//
// SPECIES: how many a world has. TURNOVER: its populations can change.

import constants::SPECIES;
import package::base::ensemble::seat;
import package::base::space::world;
import package::base::types::{MOST_SPECIES, Grid};

// As many as a uniform buffer is sure to hold.
const MOST_SEGMENTS = 768u;
const RUNGS = 10u;

@if(ENSEMBLE) var<uniform> grids: array<Grid, MOST_SEGMENTS>;
@if(!ENSEMBLE) var<uniform> grids: array<Grid, MOST_SPECIES * (1u + RUNGS)>;

// A population that changes has a ladder of grids, each for eight times as many boids as the one below. Its number
// alone chooses the rung, so the order of sums never depends on how much room the host has made. A rung's `count` is the
// most boids that it is for.
fn grid_on_rung(species: u32, rung: u32) -> Grid {
    return grids[MOST_SPECIES + species * RUNGS + rung];
}

fn rung_for(species: u32, living: u32) -> u32 {
    var rung = 0u;
    for (var lower = 0u; lower + 1u < RUNGS; lower++) {
        rung += u32(living > grid_on_rung(species, lower).count);
    }
    return rung;
}

fn grid_of_species(species: u32) -> Grid {
    var grid = grids[seat.first_segment + species];
    @if(TURNOVER) {
        let headcount = world.headcounts.species[species];
        let rung = grid_on_rung(species, headcount.rung);
        grid.cells = rung.cells;
        grid.per_cells = rung.per_cells;
        grid.cell_size = rung.cell_size;
        grid.cells_per_unit = rung.cells_per_unit;
        grid.count = headcount.living;
        grid.gap = headcount.first_slot - headcount.before;
    }
    return grid;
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
