// A mesh or picture as a distance field, which src/geometry/distance_field.rs makes. Lengths here are in its cells.

import package::base::rotation::{rotated, rotated_back};
import package::base::texels::texel;

// A texel for each cell, with the distances at its eight corners as 16-bit fractions of RANGE.
var distance_fields: texture_2d<u32>;

const RANGE = 512u;

struct DistanceField {
    rotation: vec4f,
    // All zero for an obstacle that has none.
    cells: vec3u,
    first: u32,
}

// The direction in which the distance grows, and the distance, at `offset` from its middle.
fn sample_distances(distances: DistanceField, offset: vec3f) -> vec4f {
    let size = vec3f(distances.cells);
    let place = rotated_back(distances.rotation, offset) + 0.5 * size;
    let inside = clamp(place, vec3f(), size);
    let cell = min(vec3u(inside), distances.cells - 1u);
    let share = inside - vec3f(cell);
    let index = cell.x + distances.cells.x * (cell.y + distances.cells.y * cell.z);
    let words = texel(distance_fields, distances.first + index);
    let near = vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y)) * f32(RANGE);
    let deeper = vec4f(unpack2x16snorm(words.z), unpack2x16snorm(words.w)) * f32(RANGE) - near;

    let face = near + share.z * deeper;
    let edge = mix(face.xy, face.zw, share.y);
    let distance = mix(edge.x, edge.y, share.x);
    let along_z = mix(deeper.xy, deeper.zw, share.y);
    let slope =
        vec3f(edge.y - edge.x, mix(face.z - face.x, face.w - face.y, share.x), mix(along_z.x, along_z.y, share.x));

    // From beyond the cells, the way to the shape leads through their nearest point.
    let beyond = place - inside;
    let is_beyond = any(beyond != vec3f());
    let away = select(slope, beyond + distance * slope, is_beyond);
    let normal = normalize(select(away, vec3f(1.0, 0.0, 0.0), dot(away, away) < 1e-12));
    return vec4f(rotated(distances.rotation, normal), select(distance, length(vec4f(beyond, distance)), is_beyond));
}
