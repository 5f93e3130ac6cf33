// Reads the volumes.

import package::lit::volumes::{Volume, eye_volume, is_across, place_before_eye, place_under_sun, sun_volume, word_in};

var<storage> volumes: array<f32>;

fn in_slice(volume: Volume, cell: vec3u, share: vec2f) -> f32 {
    let near = vec2f(volumes[word_in(volume, cell)], volumes[word_in(volume, cell + vec3u(1u, 0u, 0u))]);
    let far =
        vec2f(volumes[word_in(volume, cell + vec3u(0u, 1u, 0u))], volumes[word_in(volume, cell + vec3u(1u, 1u, 0u))]);
    let row = mix(near, far, share.y);
    return mix(row.x, row.y, share.x);
}

fn light_in(volume: Volume, place: vec3f) -> f32 {
    let point = clamp(vec3f(place.xy * f32(volume.cells) - 0.5, place.z), vec3f(), vec3f(1e4));
    let cell = vec3u(point);
    let share = fract(point);
    return mix(in_slice(volume, cell, share.xy), in_slice(volume, cell + vec3u(0u, 0u, 1u), share.xy), share.z);
}

// The share of the sun that the flock lets through to a point.
fn sunshine_at(position: vec3f) -> f32 {
    let place = place_under_sun(position);
    if !is_across(place) {
        return 1.0;
    }
    return light_in(sun_volume(), place);
}

// The optical depth of the boids before a projected point. It reads a slice short, so it counts none that are behind.
fn depth_of_flock(at: vec3f) -> f32 {
    return -log(max(light_in(eye_volume(), place_before_eye(at) - vec3f(0.0, 0.0, 1.0)), 1e-6));
}
