// Still water that mirrors the sky, the solids and the flock.
//
// HAS_LENS: the reflection may be out of focus.

import package::base::circle::TAU;
import package::draw::maps::{footprint_in, reflection};
import package::draw::noise::{noise, speckle};
import package::draw::scene::{eye, linear_of, over, scene};
import package::lit::ink::light_of;
import package::lit::lens::{GOLDEN_ANGLE, blur_at_depth};
import package::lit::sampling::smoothly;
import package::lit::shade::sunshine_at;
import package::lit::shadows::unshadowed;
import package::lit::sky::{landscape, reflectance};

// Both are half as wide as the picture.
var<storage> mirrored_density: array<vec4u>;
var mirrored_colours: texture_2d<f32>;

fn reflection_at(pixel: vec2f) -> vec4f {
    let near = footprint_in(reflection(), pixel);
    var sum = vec4f();
    for (var corner = 0u; corner < 4u; corner++) {
        sum += vec4f(mirrored_density[near.texels[corner]]) * near.weights[corner];
    }
    // The sampler repeats, for models' textures.
    let inside = clamp(pixel, vec2f(1.0), max(scene.size - 1.0, vec2f(1.0))) / scene.size;
    return over(light_of(sum), textureSampleLevel(mirrored_colours, smoothly, inside, 0.0));
}

// Each thing's own depth is lost by now, so all are blurred as at this one.
fn blurred_reflection(pixel: vec2f, smear: vec2f, depth: f32) -> vec4f {
    let radius = 0.5 * blur_at_depth(depth);
    let taps = clamp(ceil(radius * radius / 4.0), 2.0, max(f32(scene.surroundings.lens_taps / 4u), 2.0));
    var sum = vec4f();
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let angle = TAU * speckle(pixel) + GOLDEN_ANGLE * tap;
        let offset = radius * sqrt(tap / taps) * vec2f(cos(angle), sin(angle));
        sum += reflection_at(pixel + offset + (4.0 * tap / taps - 2.0) * smear);
    }
    return sum / taps;
}

// `ray` points down.
fn lake(pixel: vec2f, ray: vec3f) -> vec3f {
    let under = -ray.y;
    let position = eye() + ray * (eye().y - scene.surroundings.water_level) / max(under, 1e-4);
    // Ripples tilt the water, which smears a reflection up and down.
    // They are sized by the view, so they show at any scale.
    let place = ray.xz / (under + 0.012) * vec2f(5.0, 9.0);
    let drift = 0.35 * scene.seconds;
    let tilt = 0.55 * noise(place + drift) + 0.45 * noise(vec2f(3.1, 4.3) * place - 1.7 * drift) - 0.5;
    let ripple = tilt * min(0.22 * under, 0.022);

    let shifted = pixel + ripple * scene.focal * vec2f(0.12, 0.6);
    let smear = vec2f(0.0, min(0.02 * under, 0.0012) * scene.focal);
    @if(HAS_LENS) let things = blurred_reflection(shifted, smear, max(dot(position - eye(), scene.forward), scene.distance));
    @if(!HAS_LENS) let things = 0.5 * (reflection_at(shifted + smear) + reflection_at(shifted - smear));
    let mirrored = over(things, vec4f(landscape(normalize(vec3f(ray.x, max(under + ripple, 0.0), ray.z))), 1.0)).rgb;
    let share = reflectance(max(under + 1.5 * ripple, 0.0));
    // Water hardly shows a shadow under a low sun.
    let shadow = (1.0 - unshadowed(position, vec3f())) * saturate(scene.surroundings.to_sun.y);
    return (linear_of(scene.ground) * (1.0 - share) + mirrored * share) * mix(0.72, 1.0, sunshine_at(position) * (1.0 - shadow));
}
