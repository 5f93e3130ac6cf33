// Walks the rows of cells that a ball touches. Cells along x are consecutive, so a row is one range of
// slots, and it is clipped to the ball's chord. No cell comes twice, however small the table.

@group(0) @binding(5) var<storage> cell_starts: array<u32>;

struct Walk {
    centre: vec3f,
    reach_squared: f32,
    // Rows are named by their y and z.
    row: vec2f,
    first_row: vec2f,
    last_row: vec2f,
    // The size of a row, or 0 along an axis where the ball covers the whole table.
    row_size: vec2f,
    // Where the table starts along x. A ball that lies across its edge takes a second lap over the rows.
    origin: f32,
    last_origin: f32,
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
    let reach = reach_of(position, radius);
    let centre = in_cell_units(grid, position);
    let half = min(reach * widen(narrow(grid.cells_per_unit)), grid.cells);
    let covers = floor(centre + half) - floor(centre - half) >= grid.cells;
    let first = select(floor(centre - half), vec3f(), covers);
    let last = select(floor(centre + half), grid.cells - 1.0, covers);
    let origin = first.x - f32(folded(grid, first).x);
    let last_origin = origin + select(0.0, grid.cells.x, last.x - origin >= grid.cells.x);
    let row_size = select(grid.cell_size.yz, vec2f(), covers.yz);
    return Walk(centre, reach * reach, first.yz, first.yz, last.yz, row_size, origin, last_origin, covers.x);
}

fn has_rows(walk: Walk) -> bool {
    return walk.origin <= walk.last_origin;
}

fn next_span(grid: Grid, walk: ptr<function, Walk>) -> Span {
    let here = *walk;
    let ends_plane = here.row.x >= here.last_row.x;
    let ends_lap = ends_plane & (here.row.y >= here.last_row.y);
    let next_plane = vec2f(here.first_row.x, select(here.row.y + 1.0, here.first_row.y, ends_lap));
    (*walk).row = select(here.row + vec2f(1.0, 0.0), next_plane, ends_plane);
    (*walk).origin += select(0.0, grid.cells.x, ends_lap);

    let gap = max(max(here.row - here.centre.yz, here.centre.yz - here.row - 1.0), vec2f()) * here.row_size;
    let chord_squared = here.reach_squared - dot(gap, gap);
    let half = sqrt(max(chord_squared, 0.0)) * grid.cells_per_unit.x;
    let chord = floor(here.centre.x + vec2f(-half, half)) + vec2f(0.0, 1.0) - here.origin;
    let columns = vec2u(select(clamp(chord, vec2f(), grid.cells.xx), vec2f(0.0, grid.cells.x), here.takes_whole_rows));
    let base = row_start(grid, folded(grid, vec3f(0.0, here.row)));
    let first = cell_starts[base + columns.x];
    return Span(first, select(0u, cell_starts[base + columns.y] - first, chord_squared >= 0.0));
}
