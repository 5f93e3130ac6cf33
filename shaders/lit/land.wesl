// Level fields with hedges between them, which fade into the horizon.

import package::draw::noise::{noise, rough_noise, speckle};
import package::draw::scene::{eye, scene};
import package::lit::lens::{blur_at_depth, softness};
import package::lit::light::{Material, light_on, lit};
import package::lit::sky::distant_land;

// A field is about this share of the world across.
const FIELD = 0.16;

// `footprint` is how much of a field a pixel spans. What is finer than that fades to its mean.
fn fields(place: vec2f, footprint: f32) -> vec3f {
    var bent = vec2f(0.92 * place.x + 0.39 * place.y, 0.92 * place.y - 0.39 * place.x) + 0.3 * noise(0.7 * place);
    bent.x += 3.0 * speckle(vec2f(floor(bent.y), 9.0));
    let crop = mix(speckle(floor(bent)), 0.5, saturate(footprint - 0.3));
    let tint = mix(vec3f(0.62, 0.8, 0.62), vec3f(1.5, 1.2, 1.25), crop * crop);
    let from_edge = 0.5 - max(abs(fract(bent.x) - 0.5), abs(fract(bent.y) - 0.5));
    let hedge = saturate((0.016 - from_edge) / footprint + 0.5) * min(0.032 / footprint, 1.0);
    let mottle = (rough_noise(9.0 * place) - 0.5) * saturate(1.0 - 14.0 * footprint)
        + (rough_noise(170.0 * place) - 0.5) * saturate(1.0 - 300.0 * footprint);
    return tint * (1.0 + 0.7 * mottle) * (1.0 - 0.6 * hedge);
}

// `ray` points down.
fn land(ray: vec3f) -> vec3f {
    let travel = (eye().y - scene.surroundings.water_level) / max(-ray.y, 1e-5);
    let position = eye() + travel * ray;
    let field = FIELD * scene.surroundings.sun_span;
    let footprint = softness(blur_at_depth(travel * dot(ray, scene.forward))) * travel / (scene.focal * field)
        * inverseSqrt(max(-ray.y, 1e-5));
    let material = Material(scene.surroundings.land * fields(position.xz / field, footprint), 0.0);
    let near = lit(material, vec3f(0.0, 1.0, 0.0), light_on(position, vec3f()));
    return mix(distant_land(ray), near, exp(-0.3 * max((travel - scene.distance) / scene.surroundings.sun_span - 0.5, 0.0)));
}
