// Two coarse grids that hold how much of the light the flock lets through: one along the sun's rays, for shade, and one
// along the eye's, for what is hidden. Each is slices of a square, and they share a buffer.

import package::base::space::world;
import package::draw::scene::{nearest_depth, scene};

const SLICES = 64u;
const EYE_CELLS = 48u;
const MOST_SUN_CELLS = 128u;
// The eye's slices, for each doubling of the depth.
const SLICES_PER_OCTAVE = 7.0;
// After both volumes come what the meshes and the shapes in each of the eye's slices would cost, and then their
// reaches.
const COST_WORD = SLICES * (EYE_CELLS * EYE_CELLS + MOST_SUN_CELLS * MOST_SUN_CELLS);
const REACH_WORD = COST_WORD + 2u * SLICES;
// A reach that takes in everybody.
const NO_END = 1e30;

struct Volume {
    first: u32,
    cells: u32,
}

fn eye_volume() -> Volume {
    return Volume(0u, EYE_CELLS);
}

fn sun_volume() -> Volume {
    return Volume(SLICES * EYE_CELLS * EYE_CELLS, scene.surroundings.sun_cells);
}

fn word_in(volume: Volume, cell: vec3u) -> u32 {
    let inside = min(cell, vec3u(volume.cells, volume.cells, SLICES) - 1u);
    return volume.first + (inside.z * volume.cells + inside.y) * volume.cells + inside.x;
}

// Both give x and y from 0 to 1, and z in slices.
fn place_under_sun(position: vec3f) -> vec3f {
    let offset = (position - 0.5 * world.size) / scene.surroundings.sun_span;
    let shares = 0.5
        + vec3f(dot(offset, scene.surroundings.sun_right), dot(offset, scene.surroundings.sun_up), -dot(offset, scene.surroundings.to_sun));
    return shares * vec3f(1.0, 1.0, f32(SLICES));
}

fn place_before_eye(at: vec3f) -> vec3f {
    return vec3f(at.xy / scene.size, SLICES_PER_OCTAVE * log2(max(at.z / nearest_depth(), 1.0)));
}

fn depth_of_slice(slice: f32) -> f32 {
    return nearest_depth() * exp2(slice / SLICES_PER_OCTAVE);
}

fn is_across(place: vec3f) -> bool {
    return all(place.xy >= vec2f()) && all(place.xy < vec2f(1.0));
}
