// Where the texels of a map of ink lie in its buffer. In 3D, coarser maps for blurs follow the finest.
//
// HAS_LENS: those are two pyramids, for what is beyond the focus and what is before it, and then the tiles. Without it
// there is one map, for boids that the budget leaves no shape.

import package::draw::scene::scene;

const BLUR_COARSENESS = 6u;
// Level n of a pyramid has a coarseness of 2ⁿ, from 1 to this.
const BLUR_LEVELS = 6u;
const TILE = 8u;

struct Map {
    first: u32,
    // Each of its texels spans this many of the finest map's.
    coarseness: u32,
    // A factor on its sums, so that a speck still adds many units to a large texel.
    gain: f32,
}

fn finest() -> Map {
    return Map(0u, 1u, 1.0);
}

// It has a buffer of its own.
fn reflection() -> Map {
    return Map(0u, 2u, 1.0);
}

fn blurs() -> Map {
    return Map(scene.map_size.x * scene.map_size.y, BLUR_COARSENESS, 1.0);
}

fn texels_in(coarseness: u32) -> u32 {
    let size = size_of(Map(0u, coarseness, 1.0));
    return size.x * size.y;
}

fn blur_level(level: u32, is_near: bool) -> Map {
    var first = texels_in(1u);
    for (var finer = 1u; finer <= BLUR_LEVELS; finer++) {
        first += texels_in(1u << finer) * (2u * u32(finer < level) + u32(finer == level && is_near));
    }
    return Map(first, 1u << level, f32(1u << (2u * level - 2u)));
}

// The first word of each has the widest blur of a solid that reaches it.
fn tiles() -> Map {
    return Map(blur_level(BLUR_LEVELS + 1u, false).first, TILE, 1.0);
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
