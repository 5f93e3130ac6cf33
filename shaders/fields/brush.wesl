// Gives one value to the cells of a field that a brush passes over.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::fields::lattice::{index_of, lattice_of};

struct Brush {
    start: vec3f,
    radius: f32,
    end: vec3f,
    value: f32,
    // A box of cells that holds all that it touches. There is a thread for each.
    corner: vec3u,
    field: u32,
    extent: vec3u,
}

var<uniform> brush: Brush;
var<storage, read_write> field_values: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn paint_field(thread: Thread) {
    let lattice = lattice_of(brush.field);
    let row = thread_index(thread) / brush.extent.x;
    let within = vec3u(thread_index(thread) % brush.extent.x, row % brush.extent.y, row / brush.extent.y);
    let cell = brush.corner + within;
    // An axis with one cell doesn't count, be that a 2D world's third or the height of a field on the ground.
    let counts = lattice.cells > vec3u(1u);
    let size = select(vec3f(), 1.0 / lattice.cells_per_unit, counts);
    let way = select(vec3f(), brush.end - brush.start, counts);
    let offset = select(vec3f(), (vec3f(cell) + 0.5) * size - brush.start, counts);
    let aside = offset - way * saturate(dot(offset, way) / max(dot(way, way), 1e-30));
    // A fine brush still paints the cells that it goes through.
    if within.z < brush.extent.z && (length(aside) <= brush.radius || all(abs(aside) <= 0.5 * size)) {
        field_values[lattice.first + index_of(lattice, cell)] = brush.value;
    }
}
