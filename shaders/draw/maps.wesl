// Where the texels of a map of ink lie in its buffer.

import package::draw::scene::scene;

const BLUR_COARSENESS = 6u;

struct Map {
    first: u32,
    // Each of its texels spans this many of the finest map's.
    coarseness: u32,
}

fn finest() -> Map {
    return Map(0u, 1u);
}

// It has a buffer of its own.
fn reflection() -> Map {
    return Map(0u, 2u);
}

fn blurs() -> Map {
    return Map(scene.map_size.x * scene.map_size.y, BLUR_COARSENESS);
}

fn size_of(map: Map) -> vec2u {
    return (scene.map_size + map.coarseness - 1u) / map.coarseness;
}

fn texels_per_pixel(map: Map) -> f32 {
    return scene.map_scale / f32(map.coarseness);
}

// The four texels round a pixel, and the weight of each.
struct Footprint {
    texels: vec4u,
    weights: vec4f,
}

fn footprint_in(map: Map, pixel: vec2f) -> Footprint {
    let size = size_of(map);
    let place = clamp(pixel * texels_per_pixel(map) - 0.5, vec2f(), vec2f(size - 1u));
    let near = vec2u(place);
    let far = min(near + 1u, size - 1u);
    let share = vec4f(1.0 - fract(place), fract(place));
    let texels = map.first + vec4u(near.y, near.y, far.y, far.y) * size.x + vec4u(near.x, far.x, near.x, far.x);
    return Footprint(texels, share.xzxz * share.yyww);
}
