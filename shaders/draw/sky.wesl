// Dusk over a lake: a sky with a low sun and thin cloud, a far line of trees, and their reflection.

import package::draw::noise::{noise, rough_noise, speckle};
import package::draw::scene::{inside, ray_through, scene};

const SUNSET = vec3f(-0.45, 0.02, -0.893);

// `ray` points at or above the horizon.
fn air(ray: vec3f) -> vec3f {
    let to_sun = dot(ray, SUNSET);
    let low = exp(-ray.y * (4.2 - 1.2 * to_sun));
    var colour = mix(scene.zenith, scene.horizon, low * (0.8 + 0.2 * to_sun));
    let glow = exp(9.0 * (to_sun - 1.0)) * exp(-7.0 * ray.y);
    colour = mix(colour, scene.glow, 0.9 * glow);

    let overhead = ray.xz / (ray.y + 0.09);
    let cloud = smoothstep(0.5, 0.85, rough_noise(overhead * vec2f(0.55, 1.3) + 11.0)) * smoothstep(0.0, 0.06, ray.y);
    let cloud_colour = mix(mix(scene.zenith, scene.horizon, 0.55), mix(scene.horizon, scene.glow, 0.35) * vec3f(1.0, 0.88, 0.9), low);
    return mix(colour, cloud_colour, 0.6 * cloud);
}

fn landscape(ray: vec3f) -> vec3f {
    let bearing = normalize(ray.xz + 1e-9);
    let pixel = 1.0 / scene.focal;
    let hills = 0.008 + 0.026 * rough_noise(3.5 * bearing + 20.0);
    let woods = smoothstep(0.3, 0.6, noise(11.0 * bearing + 40.0));
    let trees = 0.004 + (0.003 + 0.014 * woods) * rough_noise(110.0 * bearing + 300.0);
    let far_land = mix(scene.ground, mix(scene.zenith, scene.horizon, 0.45), 0.62);
    let colour = mix(air(ray), far_land, inside((hills - ray.y) / pixel));
    return mix(colour, mix(scene.ground, far_land, 0.15), inside((trees - ray.y) / pixel));
}

fn sky(pixel: vec2f) -> vec3f {
    let ray = ray_through(pixel);
    let under = max(-ray.y, 0.0);
    // Ripples tilt the water, which smears the reflection.
    var ripple = 0.0;
    if under > 0.0 {
        ripple = (noise(ray.xz / (under + 0.015) * vec2f(5.0, 9.0)) - 0.5) * min(0.35 * under, 0.03);
    }
    let seen = landscape(normalize(vec3f(ray.x, max(abs(ray.y) + ripple, 0.0), ray.z)));
    let colour = mix(seen, scene.ground, select(0.0, 0.85 - 0.62 * exp(-7.0 * under), under > 0.0));
    // A little grain hides the steps of an 8-bit gradient.
    return colour + (speckle(pixel) - 0.5) / 255.0;
}
