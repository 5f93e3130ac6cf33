// The light that a surface sends to the eye. It is linear, and may pass 1.
//
// HAS_SKY, HAS_SEA: what surrounds the world. With neither it is lit as in a studio, so that colours stay legible.
// HAS_PANORAMA: the sky is a picture.

import constants::{HAS_SEA, HAS_SKY};
import package::draw::scene::{clearness, linear_of, scene};
@if(HAS_PANORAMA) import package::lit::panorama::pictured_light;
import package::lit::sea::{caustics, daylight_at, plain_sea, water, water_clearness};
import package::lit::shade::sunshine_at;
import package::lit::shadows::unshadowed;
import package::lit::sky::plain_sky;
import package::lit::view::{seen, viewer};

struct Material {
    colour: vec3f,
    // The share of it that is a mirror of that colour.
    shine: f32,
}

// The light at one place, as seen from the eye.
struct Light {
    ray: vec3f,
    sun: vec3f,
    // A factor on the light from all round.
    ambient: vec3f,
    haze: vec3f,
    clearness: vec3f,
}

// `sunshine` is the share of the sun that the flock lets through, and then that which the obstacles do.
fn light_at(position: vec3f, sunshine: vec2f) -> Light {
    let offset = position - viewer();
    let ray = normalize(offset + 1e-20);
    // Where the flock hides the sun, it hides much of the sky too.
    let open = vec3f(mix(select(0.55, 0.3, HAS_SEA || HAS_SKY), 1.0, sunshine.x));
    let sun = scene.surroundings.sunlight * sunshine.x * sunshine.y;
    if HAS_SEA {
        let daylight = daylight_at(position);
        return Light(
            ray,
            sun * daylight * caustics(position),
            open * sqrt(daylight),
            water(ray),
            water_clearness(length(offset)),
        );
    }
    let clear = vec3f(clearness(dot(seen(position) - scene.centre, scene.forward) + scene.distance));
    if HAS_SKY {
        return Light(ray, sun, open, plain_sky(ray), clear);
    }
    return Light(ray, sun, open, linear_of(scene.background.rgb), clear);
}

// For scenery. `normal` is as `unshadowed` takes it.
fn light_on(position: vec3f, normal: vec3f) -> Light {
    return light_at(position, vec2f(sunshine_at(position), unshadowed(position, normal)));
}

fn from_all_round(normal: vec3f) -> vec3f {
    @if(HAS_PANORAMA) return pictured_light(normal);
    @if(!HAS_PANORAMA) return mix(scene.surroundings.light_below, scene.surroundings.light_above, 0.5 + 0.5 * normal.y);
}

fn surroundings(ray: vec3f) -> vec3f {
    if HAS_SEA {
        return plain_sea(ray);
    }
    if HAS_SKY {
        return plain_sky(ray);
    }
    return from_all_round(ray);
}

fn hazed(colour: vec3f, light: Light) -> vec3f {
    if HAS_SEA {
        return mix(light.haze, colour, light.clearness);
    }
    // Mixing the roots makes the haze look as strong on dark things as on bright ones.
    let root = mix(sqrt(light.haze), sqrt(max(colour, vec3f())), light.clearness);
    return root * root;
}

fn lit(material: Material, normal: vec3f, light: Light) -> vec3f {
    // A little of the sun comes through from behind, as it does through feathers and fins.
    let to_sun = dot(normal, scene.surroundings.to_sun);
    let matt = from_all_round(normal) * light.ambient + light.sun * max(to_sun, -0.12 * to_sun);

    let mirrored = reflect(light.ray, normal);
    let glint = 3.0 * exp(14.0 * (dot(mirrored, scene.surroundings.to_sun) - 1.0));
    let glossy = surroundings(mirrored) * light.ambient + light.sun * glint;
    let grazing = pow(1.0 - min(abs(dot(light.ray, normal)), 0.999), 4.0);
    let sheen = min(material.shine, 0.1) * (0.08 + 0.5 * grazing);
    return hazed(material.colour * mix(matt, glossy, material.shine) + sheen * glossy, light);
}
