// Still water that mirrors the sky, the solids and the flock.

import package::draw::maps::{footprint_in, reflection};
import package::draw::noise::noise;
import package::draw::scene::{eye, linear_of, over, scene};
import package::lit::ink::light_of;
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
    let things = 0.5 * (reflection_at(shifted + smear) + reflection_at(shifted - smear));
    let mirrored = over(things, vec4f(landscape(normalize(vec3f(ray.x, max(under + ripple, 0.0), ray.z))), 1.0)).rgb;
    let share = reflectance(max(under + 1.5 * ripple, 0.0));
    return (linear_of(scene.ground) * (1.0 - share) + mirrored * share) * mix(0.72, 1.0, sunshine_at(position) * unshadowed(position, vec3f()));
}
