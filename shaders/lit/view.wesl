// The eye, or its image in the lake.
//
// MIRRORED: the pass draws the reflection.

import package::draw::scene::{eye, scene};

// Where a point seems to be.
fn seen(position: vec3f) -> vec3f {
    @if(MIRRORED) return vec3f(position.x, 2.0 * scene.surroundings.water_level - position.y, position.z);
    @if(!MIRRORED) return position;
}

fn seen_direction(direction: vec3f) -> vec3f {
    @if(MIRRORED) return direction * vec3f(1.0, -1.0, 1.0);
    @if(!MIRRORED) return direction;
}

fn viewer() -> vec3f {
    return seen(eye());
}

fn clip_of(position: vec3f) -> vec4f {
    let columns = scene.surroundings.clip_from_world;
    return mat4x4f(columns[0], columns[1], columns[2], columns[3]) * vec4f(seen(position) - scene.centre, 1.0);
}
