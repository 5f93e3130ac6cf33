// Dusk: a sky with a low sun and thin cloud, over a far line of trees. Colours are mixed as sRGB, in which people
// choose them, and returned as linear.
//
// HAS_PANORAMA: a picture takes its place. HAS_LAKE, HAS_LAND: with neither there is no horizon.

import constants::{HAS_LAKE, HAS_LAND};
import package::draw::noise::{noise, rough_noise};
import package::draw::scene::{inside, linear_of, scene};
import package::lit::lens::{blur_by_nearness, softness};
@if(HAS_PANORAMA) import package::lit::panorama::{pictured_sky, plain_pictured_sky};

// How much of the horizon's colour the air has. `ray` points at or above the horizon, here and below.
fn lowness(ray: vec3f) -> f32 {
    return exp(-ray.y * (4.2 - 1.2 * dot(ray, scene.surroundings.to_sun)));
}

fn glow(ray: vec3f) -> f32 {
    return exp(9.0 * (dot(ray, scene.surroundings.to_sun) - 1.0) - 7.0 * max(ray.y - 0.7 * scene.surroundings.to_sun.y + 0.08, 0.0));
}

fn clear_air(ray: vec3f) -> vec3f {
    let colour = mix(scene.zenith, scene.horizon, lowness(ray) * (0.8 + 0.2 * dot(ray, scene.surroundings.to_sun)));
    return mix(colour, scene.glow, 0.9 * glow(ray));
}

fn cloudy_air(ray: vec3f) -> vec3f {
    let overhead = ray.xz / (ray.y + 0.09) * vec2f(0.55, 1.3) + 11.0;
    let thickness = rough_noise(overhead);
    let cloud = smoothstep(0.5, 0.85, thickness) * smoothstep(0.0, 0.06, ray.y);
    let sunlit = mix(scene.horizon, scene.glow, 0.35) * vec3f(1.0, 0.88, 0.9);
    // Its thin edges catch the light, and its middle is in its own shade.
    let light = lowness(ray) * mix(1.25, 0.55, smoothstep(0.6, 0.9, thickness));
    return mix(clear_air(ray), mix(mix(scene.zenith, scene.horizon, 0.4), sunlit, light), 0.7 * cloud);
}

fn far_hills(ray: vec3f) -> vec3f {
    return mix(scene.ground, mix(mix(scene.zenith, scene.horizon, 0.45), scene.glow, 0.5 * glow(ray)), 0.66);
}

fn dusk(ray: vec3f) -> vec3f {
    var colour = cloudy_air(ray);
    let edge = softness(blur_by_nearness(0.0)) / scene.focal;
    if ray.y < 0.04 + edge && (HAS_LAKE || HAS_LAND) {
        let bearing = normalize(ray.xz + 1e-9);
        let hills = 0.008 + 0.026 * rough_noise(3.5 * bearing + 20.0);
        let woods = smoothstep(0.3, 0.6, noise(11.0 * bearing + 40.0));
        let crowns = mix(0.85 * rough_noise(110.0 * bearing + 300.0) + 0.15 * noise(2300.0 * bearing), 0.5, saturate(90.0 * edge));
        let trees = select(0.003, 0.0, HAS_LAND) + (0.002 + 0.011 * woods) * crowns;
        colour = mix(colour, far_hills(ray), inside((hills - ray.y) / edge));
        colour = mix(colour, mix(scene.ground, far_hills(ray), select(0.2, 0.72, HAS_LAND)), inside((trees - ray.y) / edge));
    }
    return linear_of(colour) * (1.0 + 0.35 * pow(glow(ray), 4.0));
}

// With no terrain, `ray` may point down.
fn landscape(ray: vec3f) -> vec3f {
    @if(HAS_PANORAMA) return pictured_sky(ray);
    @if(!HAS_PANORAMA) return mix(linear_of(scene.ground), dusk(vec3f(ray.x, max(ray.y, 0.0), ray.z)), exp(4.0 * min(ray.y, 0.0)));
}

// What the land fades to at the horizon.
fn distant_land(ray: vec3f) -> vec3f {
    let level = normalize(vec3f(ray.x, 0.0, ray.z) + 1e-9);
    @if(HAS_PANORAMA) return plain_pictured_sky(level);
    @if(!HAS_PANORAMA) return linear_of(mix(scene.ground, far_hills(level), 0.85));
}

// The share of the light that the lake mirrors, for a ray that points this far down.
fn reflectance(under: f32) -> f32 {
    return 0.07 + 0.6 * exp(-7.0 * under);
}

// Sky and lake without their details, in any direction.
fn plain_sky(ray: vec3f) -> vec3f {
    @if(HAS_PANORAMA) return plain_pictured_sky(ray);
    @if(!HAS_PANORAMA) {
        let above = linear_of(clear_air(vec3f(ray.x, abs(ray.y), ray.z)));
        return above * mix(reflectance(abs(ray.y)), 1.0, smoothstep(-0.05, 0.0, ray.y));
    }
}
