// A rotation is a unit quaternion, with its real part last.

fn rotated(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn rotated_back(rotation: vec4f, v: vec3f) -> vec3f {
    return rotated(vec4f(-rotation.xyz, rotation.w), v);
}
