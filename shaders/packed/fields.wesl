// Shrinks one field to a picture with a byte for each cell, which says where on its ramp that is. In 3D it is seen from
// above. A thread makes the four bytes of one word.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::vector::DIMENSIONS;
import package::fields::lattice::{index_of, lattice_of};

// A byte is the mean of so many of the field's cells.
const SAMPLES = 16u;

struct Levelling {
    size: vec2u,
    range: vec2f,
    field: u32,
}

var<uniform> levelling: Levelling;
var<storage> field_values: array<f32>;
var<storage, read_write> levels: array<u32>;

fn level_at(index: u32) -> f32 {
    let lattice = lattice_of(levelling.field);
    let last = lattice.cells - 1u;
    let corner = vec2f(vec2u(index % levelling.size.x, index / levelling.size.x));
    var sum = 0.0;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let within = (vec3f(vec3u(sample % 4u, sample / 4u, (sample * 7u) % SAMPLES)) + 0.5) / vec3f(4.0, 4.0, f32(SAMPLES));
        let flat = vec3f((corner + within.xy) / vec2f(levelling.size), within.z);
        let cell = min(vec3u(select(flat.xzy, flat, DIMENSIONS == 2u) * vec3f(last + 1u)), last);
        let value = field_values[lattice.first + index_of(lattice, cell)];
        sum += saturate((value - levelling.range.x) / (levelling.range.y - levelling.range.x));
    }
    return sum / f32(SAMPLES);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn level_field(thread: Thread) {
    let first = 4u * thread_index(thread);
    if first < levelling.size.x * levelling.size.y {
        levels[first / 4u] = pack4x8unorm(vec4f(level_at(first), level_at(first + 1u), level_at(first + 2u), level_at(first + 3u)));
    }
}
