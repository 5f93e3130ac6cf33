// Maps a position to its cell. Space is an unbounded lattice whose coordinates wrap ("fold") onto a finite grid, so one
// mapping serves wrapping worlds (a whole number of grids wide), open ones, and huge empty ones.

import package::base::types::Grid;
import package::base::vector::{Vector, narrow, widen};

// Up to here float32 counts cells exactly. All space beyond shares the last one.
const FARTHEST_CELL = 2097152.0;

fn in_cell_units(grid: Grid, position: Vector) -> vec3f {
    return widen(clamp(position * narrow(grid.cells_per_unit), Vector(-FARTHEST_CELL), Vector(FARTHEST_CELL)));
}

// Whole numbers modulo the grid. Floats are exact here, faster than `%`, and have no trouble with negatives.
fn folded(grid: Grid, cell: vec3f) -> vec3f {
    return widen(narrow(cell - grid.cells * floor((cell + 0.5) * grid.per_cells)));
}

// Of a whole number from 0 to 2²³. Added to 2²³, it is the low bits of the sum. `u32()` would also clamp, which costs more.
fn to_index(whole: f32) -> u32 {
    return bitcast<u32>(whole + 8388608.0) - 0x4b000000u;
}

// Of a folded cell's row.
fn row_start(grid: Grid, cell: vec3f) -> u32 {
    return grid.first_cell + (to_index(cell.z) * to_index(grid.cells.y) + to_index(cell.y)) * to_index(grid.cells.x);
}

fn cell_index(grid: Grid, position: Vector) -> u32 {
    let cell = folded(grid, floor(in_cell_units(grid, position)));
    return row_start(grid, cell) + to_index(cell.x);
}
