// The axes of a body whose wings are level.

import package::base::vector::DIMENSIONS;

// A 2D world is seen from above.
const UP = select(vec3f(0.0, 0.0, -1.0), vec3f(0.0, 1.0, 0.0), DIMENSIONS == 3u);

// Straight up or down, any side will do.
fn right_of(heading: vec3f) -> vec3f {
    let right = cross(heading, UP);
    return normalize(select(right, vec3f(0.0, 0.0, 1.0), dot(right, right) < 1e-12));
}
