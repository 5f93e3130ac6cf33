// Iterates over the rows of cells that two search spheres touch (they may be the same sphere). Cells along x are
// consecutive, so a row is one range of slots, clipped to the spheres. No cell comes twice, even in a tiny grid.
//
// A wave is as slow as its longest span, and fastest when its lanes read the same slots. So a *shared* walk clips each
// row for the boid's whole cell, which gives the boids of a cell the same spans.

import package::base::space::world_size;
import package::base::types::Grid;
import package::base::vector::{DIMENSIONS, Vector, largest, narrow, widen};
import package::grid::cells::{folded, in_cell_units, row_start, to_index};
import package::grid::spatial_index::first_slot_of;

// Half the chord of a sphere that misses a row, in cells. It is negative enough to leave the other sphere's as it is.
const MISSED = -1024.0;

// A walk has at least one span.
struct Walk {
    centre: vec3f,
    other_centre: vec3f,
    reach_squared: f32,
    // Half the longest chord, in cells.
    widest: f32,
    is_shared: bool,
    // Rows are named by their y and z.
    row: vec2f,
    first_row: vec2f,
    last_row: vec2f,
    // How far apart they are. It is 0 where the spheres reach right round the grid, so that no row is out of reach.
    row_size: vec2f,
    // If the row's chord has run past the grid's edge: its cells beyond that, which make the next span.
    overhang: f32,
}

// The slots of one row.
struct Span {
    first: u32,
    end: u32,
}

// A radius grown by more than rounding can move a boid or a cell's border.
fn reach_of(position: Vector, radius: f32) -> f32 {
    return radius * 1.00001 + 6e-7 * max(largest(abs(position)), largest(world_size()));
}

fn begin_walk(grid: Grid, position: Vector, radius: f32) -> Walk {
    return begin_joint_walk(grid, position, position, radius);
}

fn begin_shared_walk(grid: Grid, position: Vector, radius: f32) -> Walk {
    var walk = begin_walk(grid, position, radius);
    walk.is_shared = true;
    return walk;
}

fn begin_joint_walk(grid: Grid, one: Vector, other: Vector, radius: f32) -> Walk {
    let reach = reach_of(max(abs(one), abs(other)), radius);
    let centre = in_cell_units(grid, one);
    let other_centre = in_cell_units(grid, other);
    let half = min(reach * widen(narrow(grid.cells_per_unit)), grid.cells);
    let first = floor(min(centre, other_centre) - half).yz;
    let last = floor(max(centre, other_centre) + half).yz;
    let lap = first + grid.cells.yz - 1.0;
    let row_size = select(grid.cell_size.yz, vec2f(), last > lap);
    return Walk(centre, other_centre, reach * reach, half.x, false, first, first, min(last, lap), row_size, 0.0);
}

fn has_spans(walk: Walk) -> bool {
    return (walk.row <= walk.last_row)[DIMENSIONS - 2u];
}

// Half the chord, in cells, that is so many rows from the sphere's centre.
fn half_chord(grid: Grid, walk: Walk, rows_apart: vec2f) -> f32 {
    let gap = narrow(vec3f(0.0, max(rows_apart, vec2f()) * walk.row_size));
    let half_squared = walk.reach_squared - dot(gap, gap);
    return select(MISSED, sqrt(max(half_squared, 0.0)) * grid.cells_per_unit.x, half_squared >= 0.0);
}

// The x range, in cells, where the current row meets the sphere round `centre`. On a miss, start > end.
fn chord(grid: Grid, walk: Walk, centre: vec3f) -> vec2f {
    var half = walk.widest;
    if walk.is_shared {
        let rows_apart = abs(walk.row - floor(centre.yz)) - 1.0;
        half = min(half, ceil(half_chord(grid, walk, rows_apart)));
    } else {
        half = min(half, half_chord(grid, walk, abs(walk.row + 0.5 - centre.yz) - 0.5));
    }
    return centre.x + vec2f(-half, half);
}

fn next_row(walk: Walk) -> vec2f {
    let ends_plane = (DIMENSIONS == 3u) & (walk.row.x >= walk.last_row.x);
    return select(walk.row + vec2f(1.0, 0.0), vec2f(walk.first_row.x, walk.row.y + 1.0), ends_plane);
}

fn next_span(grid: Grid, walk: ptr<function, Walk>) -> Span {
    let here = *walk;
    let one = chord(grid, here, here.centre);
    let other = chord(grid, here, here.other_centre);
    let low = floor(min(one.x, other.x));
    let cell = folded(grid, vec3f(low, here.row));
    let end = cell.x + clamp(floor(max(one.y, other.y)) + 1.0 - low, 0.0, grid.cells.x);
    let columns = select(vec2f(cell.x, end), vec2f(0.0, here.overhang), here.overhang > 0.0);
    let overhang = columns.y - grid.cells.x;
    (*walk).overhang = overhang;
    (*walk).row = select(next_row(here), here.row, overhang > 0.0);

    let base = row_start(grid, cell);
    let cells = base + vec2u(to_index(columns.x), to_index(min(columns.y, grid.cells.x)));
    return Span(first_slot_of(grid, cells.x), first_slot_of(grid, cells.y));
}
