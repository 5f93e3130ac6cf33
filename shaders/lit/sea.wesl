// Open water: its colour in each direction, the light that reaches a depth, and the surface far above.

import package::draw::noise::noise;
import package::draw::scene::scene;

// Waves and their caustics are about this share of the world across.
const WAVE = 0.03;

fn water(ray: vec3f) -> vec3f {
    let height = saturate(0.42 + 0.62 * ray.y);
    let to_sun = max(dot(ray, scene.surroundings.to_sun), 0.0);
    let colour = mix(scene.surroundings.deep.rgb, scene.surroundings.shallow.rgb, height * height * sqrt(height));
    return colour + (scene.surroundings.shallow.rgb + 0.3) * 0.55 * pow(to_sun, 10.0);
}

// The sky shows only within 48.6° of straight up, which is Snell's window.
fn window(upward: f32, softness: f32) -> vec3f {
    return smoothstep(0.66 - softness, 0.66 + softness, upward) * (scene.surroundings.shallow.rgb + 0.55);
}

// What a mirror sees. The bright window is what a rolling fish flashes with.
fn plain_sea(ray: vec3f) -> vec3f {
    return water(ray) + 2.4 * window(ray.y, 0.2);
}

fn wave_place(position: vec3f) -> vec2f {
    let to_sun = scene.surroundings.to_sun;
    return (position.xz - to_sun.xz * position.y / max(to_sun.y, 0.3)) / (WAVE * scene.surroundings.sun_span);
}

fn waves(place: vec2f) -> f32 {
    let turned = vec2f(0.8 * place.x + 0.6 * place.y, 0.8 * place.y - 0.6 * place.x);
    return noise(place + 0.5 * scene.seconds) - noise(1.3 * turned - 0.4 * scene.seconds + 31.0);
}

// The share of the daylight that comes down to a point. Red goes first.
fn daylight_at(position: vec3f) -> vec3f {
    return exp(-max(scene.surroundings.water_level - position.y, 0.0) / scene.surroundings.visibility * vec3f(4.5, 1.8, 1.2));
}

// The net of light that the waves focus. Its mean is about 1.
fn caustics(position: vec3f) -> f32 {
    let ridge = 1.0 - abs(waves(1.6 * wave_place(position)));
    return 0.62 + 1.3 * pow(ridge, 7.0);
}

fn surface(position: vec3f, ray: vec3f) -> vec3f {
    let place = wave_place(position);
    let tilt = waves(place) + 0.5 * waves(2.7 * place) + 0.25 * waves(6.1 * place);
    let sun = pow(saturate(dot(ray, scene.surroundings.to_sun) + 0.03 * tilt), 70.0);
    return water(ray) * (1.15 + 0.55 * tilt) + 1.3 * window(ray.y + 0.2 * tilt, 0.1) + 5.0 * sun;
}

// How much sunbeams brighten a ray. They fan out from the sun.
fn shafts(ray: vec3f) -> f32 {
    let bearing = normalize(vec2f(dot(ray, scene.surroundings.sun_right), dot(ray, scene.surroundings.sun_up)) + 1e-9);
    let drift = 0.25 * scene.seconds;
    let beams = noise(9.0 * bearing + drift)
        * (0.6 * noise(23.0 * bearing - drift + 7.0) + 0.4 * noise(61.0 * bearing + drift));
    return 1.0 + 1.1 * (beams - 0.2) * smoothstep(-0.35, 0.6, dot(ray, scene.surroundings.to_sun));
}

// The share of a thing's colour that is left at this distance.
fn water_clearness(distance: f32) -> vec3f {
    return exp(-distance / scene.surroundings.visibility * vec3f(4.2, 3.0, 2.7));
}
