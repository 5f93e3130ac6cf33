// Iterates over the rows of cells that two search spheres touch (they may be the same sphere). Cells along x are
// consecutive, so a row is one range of slots, clipped to the spheres. No cell comes twice, even in a tiny grid.

import package::base::space::{LARGEST, world_size};
import package::base::types::Grid;
import package::base::vector::{DIMENSIONS, Vector, largest, narrow, widen};
import package::grid::cells::{folded, in_cell_units, row_start};
import package::grid::spatial_index::cell_start;

struct Walk {
    centre: vec3f,
    other_centre: vec3f,
    reach_squared: f32,
    // Rows are named by their y and z.
    row: vec2f,
    first_row: vec2f,
    last_row: vec2f,
    // Along y and z: the balls cover the whole grid, so no row is out of reach.
    takes_all_rows: vec2<bool>,
    // Where the grid starts along x. Balls that lie across its edge take a second lap over the rows.
    origin: f32,
    needs_next_lap: bool,
    is_done: bool,
    takes_whole_rows: bool,
}

// The slots of one row.
struct Span {
    first: u32,
    count: u32,
}

// A radius grown by more than rounding can move a boid or a cell's border.
fn reach_of(position: Vector, radius: f32) -> f32 {
    return radius * 1.00001 + 6e-7 * max(largest(abs(position)), largest(world_size()));
}

fn begin_walk(grid: Grid, position: Vector, radius: f32) -> Walk {
    return begin_joint_walk(grid, position, position, radius);
}

fn begin_joint_walk(grid: Grid, one: Vector, other: Vector, radius: f32) -> Walk {
    let reach = reach_of(max(abs(one), abs(other)), radius);
    let centre = in_cell_units(grid, one);
    let other_centre = in_cell_units(grid, other);
    let half = min(reach * widen(narrow(grid.cells_per_unit)), grid.cells);
    let low = floor(min(centre, other_centre) - half);
    let high = floor(max(centre, other_centre) + half);
    let covers = high - low >= grid.cells;
    let first = select(low, vec3f(), covers);
    let last = select(high, grid.cells - 1.0, covers);
    let origin = first.x - f32(folded(grid, first).x);
    return Walk(
        centre,
        other_centre,
        reach * reach,
        first.yz,
        first.yz,
        last.yz,
        covers.yz,
        origin,
        last.x - origin >= grid.cells.x,
        false,
        covers.x,
    );
}

fn has_rows(walk: Walk) -> bool {
    return !walk.is_done;
}

// The x range, in cells, where the current row meets the sphere round `centre`. On a miss, start > end.
fn chord(grid: Grid, walk: Walk, centre: vec3f) -> vec2f {
    let rows_apart = max(max(walk.row - centre.yz, centre.yz - walk.row - 1.0), vec2f());
    let gap = narrow(vec3f(0.0, select(rows_apart * grid.cell_size.yz, vec2f(), walk.takes_all_rows)));
    let half_squared = walk.reach_squared - dot(gap, gap);
    let half = select(-LARGEST, sqrt(max(half_squared, 0.0)) * grid.cells_per_unit.x, half_squared >= 0.0);
    return centre.x + vec2f(-half, half);
}

fn next_span(grid: Grid, walk: ptr<function, Walk>) -> Span {
    let here = *walk;
    let ends_plane = here.row.x >= here.last_row.x;
    let ends_lap = ends_plane & ((DIMENSIONS == 2u) | (here.row.y >= here.last_row.y));
    let next_plane = vec2f(here.first_row.x, select(here.row.y + 1.0, here.first_row.y, ends_lap));
    (*walk).row = select(here.row + vec2f(1.0, 0.0), next_plane, ends_plane);
    (*walk).origin += select(0.0, grid.cells.x, ends_lap);
    (*walk).is_done = ends_lap & !here.needs_next_lap;
    (*walk).needs_next_lap &= !ends_lap;

    let one = chord(grid, here, here.centre);
    let other = chord(grid, here, here.other_centre);
    let ends = floor(vec2f(min(one.x, other.x), max(one.y, other.y))) + vec2f(0.0, 1.0) - here.origin;
    let columns =
        vec2u(vec2i(select(clamp(ends, vec2f(), grid.cells.xx), vec2f(0.0, grid.cells.x), here.takes_whole_rows)));
    let base = row_start(grid, folded(grid, vec3f(0.0, here.row)));
    let first = cell_start(base + columns.x);
    return Span(first, cell_start(base + max(columns.x, columns.y)) - first);
}
