// A 2D world under water, seen from above: its sandy floor, and the light on what is over that. Heights are made up, and
// go from 0 at the floor to 1.

import package::base::circle::TAU;
import package::draw::noise::{noise, rough_noise, speckle};
import package::draw::scene::{linear_of, scene, srgb_of};

const TO_SUN = vec3f(-0.4, -0.55, 0.73);
// As shares of the world's diagonal: the mesh of the net of light, and how far a shadow falls from a height of 1.
const WAVE = 0.034;
const SHADOW_LENGTH = 0.016;
const SHADOW_OPACITY = 0.42;

fn span() -> f32 {
    return scene.surroundings.sun_span;
}

// In the world's units.
fn shadow_offset(height: f32) -> vec2f {
    return -TO_SUN.xy * SHADOW_LENGTH * span() * height;
}

fn shadow_colour() -> vec3f {
    return srgb_of(0.4 * scene.surroundings.deep);
}

// Bright seams between drifting cells.
fn net(place: vec2f) -> f32 {
    var nearest = vec2f(9.0);
    for (var index = 0u; index < 9u; index++) {
        let cell = floor(place) + vec2f(vec2u(index % 3u, index / 3u)) - 1.0;
        let phases = TAU * vec2f(speckle(cell), speckle(cell + 57.0));
        let gap = distance(place, cell + 0.5 + 0.4 * sin(phases + 0.7 * scene.seconds));
        nearest = vec2f(min(nearest.x, gap), min(nearest.y, max(nearest.x, gap)));
    }
    return exp(-9.0 * (nearest.y - nearest.x)) * nearest.x * 2.0;
}

// The sun's light as the waves focus it. Its mean is about 1.
fn dapple(place: vec2f) -> f32 {
    let own = place / (WAVE * span());
    let drift = 0.2 * scene.seconds;
    let bent = own + 0.55 * vec2f(noise(1.3 * own + drift), noise(1.3 * own - drift + 19.0));
    return 0.72 + (0.3 + 1.5 * noise(0.17 * own + 0.3 * drift)) * (net(bent) + 0.4 * net(1.9 * bent + 7.0));
}

// How much water lies over the floor, from 0 to 1.
fn depth_at(place: vec2f) -> f32 {
    return smoothstep(0.15, 0.8, 0.65 * noise(place * 3.1 / span() + 3.0) + 0.35 * noise(place * 7.3 / span()));
}

// What the eye gets of linear light that leaves a thing at this height, as sRGB.
fn through_water(light: vec3f, place: vec2f, height: f32) -> vec3f {
    let depth = depth_at(place);
    let water = mix(0.55 * scene.surroundings.shallow.rgb, scene.surroundings.deep, 0.45 + 0.5 * depth);
    let thickness = (1.0 - height) * (0.6 + 0.55 * depth) * 2.0 * span() / scene.surroundings.visibility;
    return srgb_of(saturate(mix(water, light, exp(-thickness * vec3f(4.2, 2.3, 2.1)))));
}

fn sea_floor(place: vec2f) -> vec3f {
    let own = place / span();
    let aslant = vec2f(0.8 * own.x + 0.6 * own.y, 0.8 * own.y - 0.6 * own.x);
    let ripples = sin(dot(own, vec2f(330.0, 610.0)) + 26.0 * noise(21.0 * own)) * noise(13.0 * own + 40.0);
    let weed = smoothstep(0.56, 0.72, 0.7 * rough_noise(11.0 * own + 70.0) + 0.3 * rough_noise(170.0 * aslant));
    let sand = scene.surroundings.floor * (0.8 + 0.1 * ripples + 0.3 * rough_noise(420.0 * own));
    return through_water(sand * mix(vec3f(1.0), vec3f(0.2, 0.36, 0.24), weed) * dapple(place), place, 0.0);
}

fn crags(place: vec2f) -> f32 {
    return rough_noise(place * 70.0 / span()) + 0.25 * noise(place * 520.0 / span());
}

// `slope` leads out of the rock. It is 1 long at its edge, and 0 on its top.
fn rock(place: vec2f, slope: vec2f) -> vec3f {
    let nudge = 0.0006 * span();
    let own = crags(place);
    let bumps = vec2f(own - crags(place + vec2f(nudge, 0.0)), own - crags(place + vec2f(0.0, nudge)));
    let top = sqrt(saturate(1.0 - dot(slope, slope)));
    let normal = normalize(vec3f(slope + 7.0 * bumps, top + 0.1));
    let crust = smoothstep(0.45, 0.7, rough_noise(place * 45.0 / span() + 30.0));
    let colour = linear_of(scene.obstacle_colour) * mix(vec3f(0.7, 0.9, 0.75), vec3f(1.7, 0.9, 1.0), crust) * (0.3 + own);
    return through_water(colour * (0.15 + 1.5 * saturate(dot(normal, TO_SUN)) * dapple(place)), place, 0.3 + 0.5 * top);
}
