// A sky from a picture. src/geometry/panorama.rs says how that lies, and works out its light.

import package::base::circle::{PI, TAU};
import package::draw::scene::scene;
import package::lit::lens::{blur_by_nearness, softness};
import package::lit::sampling::smoothly;

var panorama: texture_2d<f32>;
var blurred_panorama: texture_2d<f32>;

fn unturned(ray: vec3f) -> vec3f {
    let turn = scene.surroundings.sky_turn;
    return vec3f(turn.x * ray.x - turn.y * ray.z, ray.y, turn.x * ray.z + turn.y * ray.x);
}

// The sampler repeats, so the place keeps clear of the poles by half of a picture with this many rows.
fn place_of(ray: vec3f, rows: f32) -> vec2f {
    let own = unturned(ray);
    let down = atan2(length(own.xz), own.y) / PI;
    return vec2f(0.5 + atan2(own.z, own.x + 1e-30) / TAU, clamp(down, 0.5 / rows, 1.0 - 0.5 / rows));
}

fn pictured_sky(ray: vec3f) -> vec3f {
    let rows = f32(textureDimensions(panorama).y);
    let level = max(log2(0.7 * softness(blur_by_nearness(0.0)) / scene.focal * rows / PI), 0.0);
    let place = place_of(ray, max(rows / exp2(ceil(level)), 1.0));
    return textureSampleLevel(panorama, smoothly, place, level).rgb * scene.surroundings.sky_brightness;
}

fn plain_pictured_sky(ray: vec3f) -> vec3f {
    let place = place_of(ray, f32(textureDimensions(blurred_panorama).y));
    return textureSampleLevel(blurred_panorama, smoothly, place, 0.0).rgb * scene.surroundings.sky_brightness;
}

// The light on a surface that faces this way, blended from the three of the six sides that it leans to.
fn pictured_light(normal: vec3f) -> vec3f {
    let own = unturned(normal);
    var light = vec3f();
    for (var axis = 0u; axis < 3u; axis++) {
        light += own[axis] * own[axis] * scene.surroundings.ambient[2u * axis + u32(own[axis] < 0.0)].rgb;
    }
    return light * scene.surroundings.sky_brightness;
}
