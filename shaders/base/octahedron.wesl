// A direction as a point of an octahedron, whose lower half is folded out flat. That fits it in two numbers.

fn signs_of(point: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), point >= vec2f());
}

fn folded(direction: vec3f) -> vec2f {
    let point = direction / dot(abs(direction), vec3f(1.0));
    return point.xy + signs_of(point.xy) * max(-point.z, 0.0);
}

fn unfolded(point: vec2f) -> vec3f {
    let up = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3f(point - signs_of(point) * max(-up, 0.0), up));
}
