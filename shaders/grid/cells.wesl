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
fn folded(grid: Grid, cell: vec3f) -> vec3u {
    return vec3u(vec3i(widen(narrow(cell - grid.cells * floor((cell + 0.5) * grid.per_cells)))));
}

fn row_start(grid: Grid, cell: vec3u) -> u32 {
    return grid.first_cell + (cell.z * u32(grid.cells.y) + cell.y) * u32(grid.cells.x);
}

fn cell_index(grid: Grid, position: Vector) -> u32 {
    let cell = folded(grid, floor(in_cell_units(grid, position)));
    return row_start(grid, cell) + cell.x;
}
