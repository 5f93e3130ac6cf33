// Vectors in a 2D world.

const DIMENSIONS = 2u;
alias Vector = vec2f;
// A flag for each axis.
alias Axes = vec2<bool>;

// The lowest bit is x's.
fn axes_in(bits: u32) -> Axes {
    return (vec2u(bits) & vec2u(1, 2)) != vec2u();
}

// Drops z.
fn narrow(v: vec3f) -> Vector {
    return v.xy;
}

// Adds z = 0.
fn widen(v: Vector) -> vec3f {
    return vec3f(v, 0.0);
}

fn bits_of(v: Vector) -> vec2u {
    return bitcast<vec2u>(v);
}

fn largest(v: Vector) -> f32 {
    return max(v.x, v.y);
}

// Some unit vector at right angles to the unit vector `v`.
fn perpendicular(v: Vector) -> Vector {
    return Vector(-v.y, v.x);
}

// Turns the unit vector `v` to a direction uniform within `half_angle` of it. `random` is uniform in [0, 1).
fn scatter(v: Vector, half_angle: f32, random: vec2f) -> Vector {
    let angle = (2.0 * random.x - 1.0) * half_angle;
    return normalize(cos(angle) * v + sin(angle) * perpendicular(v));
}

// The place of a point of the unit square along the Z-order curve.
fn morton(fraction: Vector) -> u32 {
    var bits = vec2u(fraction * 65535.0);
    bits = (bits | (bits << vec2u(8))) & vec2u(0x00ff00ff);
    bits = (bits | (bits << vec2u(4))) & vec2u(0x0f0f0f0f);
    bits = (bits | (bits << vec2u(2))) & vec2u(0x33333333);
    bits = (bits | (bits << vec2u(1))) & vec2u(0x55555555);
    return bits.x | (bits.y << 1u);
}
