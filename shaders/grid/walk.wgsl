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
}

// The slots of one row. Past the table's edge they go on at the row's start.
struct Span {
    first: u32,
    count: u32,
    before_edge: u32,
    first_after_edge: u32,
}

// A radius grown by more than rounding can move a boid or a cell's border.
fn reach_of(position: Vector, radius: f32) -> f32 {
    return radius * 1.00001 + 6e-7 * max(largest(abs(position)), largest(world_size()));
}

fn begin_walk(grid: Grid, position: Vector, radius: f32) -> Walk {
    let reach = reach_of(position, radius);
    let centre = in_cell_units(grid, position);
    let half = min(reach * widen(narrow(grid.cells_per_unit)).yz, grid.cells.yz);
    let first = floor(centre.yz - half);
    let last = floor(centre.yz + half);
    let covers = last - first >= grid.cells.yz;
    let first_row = select(first, vec2f(), covers);
    let last_row = select(last, grid.cells.yz - 1.0, covers);
    return Walk(centre, reach * reach, first_row, first_row, last_row, select(grid.cell_size.yz, vec2f(), covers));
}

fn has_rows(walk: Walk) -> bool {
    return walk.row.y <= walk.last_row.y;
}

fn next_span(grid: Grid, walk: ptr<function, Walk>) -> Span {
    let row = (*walk).row;
    (*walk).row = select(vec2f((*walk).first_row.x, row.y + 1.0), vec2f(row.x + 1.0, row.y), row.x < (*walk).last_row.x);

    let centre = (*walk).centre;
    let gap = max(max(row - centre.yz, centre.yz - row - 1.0), vec2f()) * (*walk).row_size;
    let chord_squared = (*walk).reach_squared - dot(gap, gap);
    if chord_squared < 0.0 {
        return Span();
    }
    let half = min(sqrt(chord_squared) * grid.cells_per_unit.x, grid.cells.x);
    let low = floor(centre.x - half);
    let width = u32(min(floor(centre.x + half) - low + 1.0, grid.cells.x));
    let cell = folded(grid, vec3f(low, row));
    let base = row_start(grid, cell);
    let row_length = u32(grid.cells.x);

    let first = cell_starts[base + cell.x];
    let before_edge = cell_starts[base + min(cell.x + width, row_length)] - first;
    var span = Span(first, before_edge, before_edge, 0u);
    if cell.x + width > row_length {
        span.first_after_edge = cell_starts[base];
        span.count += cell_starts[base + cell.x + width - row_length] - span.first_after_edge;
    }
    return span;
}

fn slot_in(span: Span, index: u32) -> u32 {
    return index + select(span.first, span.first_after_edge - span.before_edge, index >= span.before_edge);
}
