// Dusk: a sky with a low sun and thin cloud, over a far line of trees. Colours are mixed as sRGB, in which people
// choose them, and returned as linear.

import package::draw::noise::{noise, rough_noise};
import package::draw::scene::{inside, linear_of, scene};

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

fn landscape(ray: vec3f) -> vec3f {
    var colour = cloudy_air(ray);
    if ray.y < 0.04 {
        let bearing = normalize(ray.xz + 1e-9);
        let hills = 0.008 + 0.026 * rough_noise(3.5 * bearing + 20.0);
        let woods = smoothstep(0.3, 0.6, noise(11.0 * bearing + 40.0));
        let trees = 0.003
            + (0.002 + 0.011 * woods) * (0.85 * rough_noise(110.0 * bearing + 300.0) + 0.15 * noise(2300.0 * bearing));
        let far_land =
            mix(scene.ground, mix(mix(scene.zenith, scene.horizon, 0.45), scene.glow, 0.5 * glow(ray)), 0.66);
        colour = mix(colour, far_land, inside((hills - ray.y) * scene.focal));
        colour = mix(colour, mix(scene.ground, far_land, 0.2), inside((trees - ray.y) * scene.focal));
    }
    return linear_of(colour) * (1.0 + 0.35 * pow(glow(ray), 4.0));
}

// The share of the light that the lake mirrors, for a ray that points this far down.
fn reflectance(under: f32) -> f32 {
    return 0.07 + 0.6 * exp(-7.0 * under);
}

// Sky and lake without their details, in any direction.
fn plain_sky(ray: vec3f) -> vec3f {
    let above = linear_of(clear_air(vec3f(ray.x, abs(ray.y), ray.z)));
    return above * mix(reflectance(abs(ray.y)), 1.0, smoothstep(-0.05, 0.0, ray.y));
}
