// Vectors in a 3D world. vector2.wesl explains each function.

import package::base::circle::UNDER_PI;

const DIMENSIONS = 3u;
alias Vector = vec3f;
alias Axes = vec3<bool>;

fn axes_in(bits: u32) -> Axes {
    return (vec3u(bits) & vec3u(1, 2, 4)) != vec3u();
}

fn narrow(v: vec3f) -> Vector {
    return v;
}

fn widen(v: Vector) -> vec3f {
    return v;
}

fn bits_of(v: Vector) -> vec3u {
    return bitcast<vec3u>(v);
}

fn largest(v: Vector) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn perpendicular(v: Vector) -> Vector {
    return normalize(select(Vector(-v.z, 0.0, v.x), Vector(0.0, v.z, -v.y), abs(v.y) > 0.9));
}

fn scatter(v: Vector, half_angle: f32, random: vec2f) -> Vector {
    // A cap's area goes as the square of the sine of half its angle.
    let half_sine = sqrt(random.x) * sin(0.5 * half_angle);
    let sine = 2.0 * half_sine * sqrt(max(1.0 - half_sine * half_sine, 0.0));
    let round = (2.0 * random.y - 1.0) * UNDER_PI;
    let side = perpendicular(v);
    return normalize(
        (1.0 - 2.0 * half_sine * half_sine) * v + sine * (cos(round) * side + sin(round) * cross(v, side)),
    );
}

fn morton(fraction: Vector) -> u32 {
    var bits = vec3u(fraction * 1023.0);
    bits = (bits | (bits << vec3u(16))) & vec3u(0x030000ff);
    bits = (bits | (bits << vec3u(8))) & vec3u(0x0300f00f);
    bits = (bits | (bits << vec3u(4))) & vec3u(0x030c30c3);
    bits = (bits | (bits << vec3u(2))) & vec3u(0x09249249);
    return bits.x | (bits.y << 1u) | (bits.z << 2u);
}
