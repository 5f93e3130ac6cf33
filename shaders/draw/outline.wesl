// The outlines of boids: two flat wings, and for birds and fish a round body. Each part is a band between two
// curves, whose coverage is a difference of two edges. That stays true to its area when it is thinner than a pixel.

import package::draw::scene::inside;

const TRIANGLE = 0u;
const CHEVRON = 1u;
const BIRD = 2u;
const FISH = 3u;
const RAPTOR = 4u;

fn is_bird(shape: u32) -> bool {
    return shape == BIRD || shape == RAPTOR;
}

// A wing's edges as a + b y + c y², from the spine (y = 0) to the tip (y = 1). The nose is at 0.5 and the tail at -0.5.
fn leading_edge(shape: u32) -> vec3f {
    switch shape {
        case BIRD: { return vec3f(0.2, 0.36, -0.62); }
        case FISH: { return vec3f(0.42, -0.3, -0.14); }
        case RAPTOR: { return vec3f(0.27, 0.36, -0.42); }
        default: { return vec3f(0.5, -1.0, 0.0); }
    }
}

fn trailing_edge(shape: u32) -> vec3f {
    switch shape {
        case CHEVRON: { return vec3f(-0.22, -0.28, 0.0); }
        case BIRD: { return vec3f(-0.17, 0.14, -0.04); }
        case FISH: { return vec3f(0.2, -0.22, 0.0); }
        case RAPTOR: { return vec3f(-0.11, -0.06, 0.24); }
        default: { return vec3f(-0.5, 0.0, 0.0); }
    }
}

fn behind_edge(edge: vec3f, place: vec2f, per_x: vec2f, per_y: vec2f) -> f32 {
    let y = saturate(place.y);
    return inside((edge.x + y * (edge.y + y * edge.z) - place.x) / length((edge.y + 2.0 * y * edge.z) * per_y - per_x));
}

fn wing_coverage(shape: u32, offset: vec2f, body: vec2f, wing: vec2f) -> f32 {
    let area = body.x * wing.y - body.y * wing.x;
    if abs(area) < 1e-3 {
        return 0.0;
    }
    let per_x = vec2f(wing.y, -wing.x) / area;
    let per_y = vec2f(-body.y, body.x) / area;
    let place = vec2f(dot(offset, per_x), dot(offset, per_y));
    let chord =
        behind_edge(leading_edge(shape), place, per_x, per_y) - behind_edge(trailing_edge(shape), place, per_x, per_y);
    let span = inside(place.y / length(per_y)) - inside((place.y - 1.0) / length(per_y));
    return max(chord, 0.0) * span;
}

// Half the body's thickness as a share of the boid's width, from the nose (0) to the tip of the tail (1).
fn girth(shape: u32, place: f32) -> f32 {
    if shape == BIRD {
        let trunk = saturate(place / 0.85);
        return max(0.3 * trunk * (1.0 - trunk), 0.26 * (place - 0.68));
    }
    if shape == RAPTOR {
        let trunk = saturate(place / 0.78);
        return max(0.13 * sqrt(trunk) * (1.0 - trunk), 0.15 * (place - 0.5));
    }
    let trunk = saturate(place / 0.86);
    return max(0.7 * sqrt(trunk) * (1.0 - trunk), 1.15 * (place - 0.76));
}

// Coverage, and the light on the body's curve.
fn body_coverage(shape: u32, offset: vec2f, body: vec2f, width: f32, phase: f32) -> vec2f {
    if shape < BIRD {
        return vec2f(0.0, 1.0);
    }
    let size = length(body);
    let place = 0.5 - dot(offset, body) / (size * size);
    let sway = select(0.0, 0.2 * width * place * place * sin(phase - 4.0 * place), shape == FISH);
    let aside = (body.x * offset.y - body.y * offset.x) / size - sway;
    let half = girth(shape, place) * width;
    let fork = select(0.0, max(0.1 - 0.4 * abs(aside) / width, 0.0), shape == FISH);
    let coverage =
        (inside(half - aside) - inside(-half - aside)) * inside(place * size) * inside((1.0 - fork - place) * size);
    return vec2f(coverage, 1.1 - 0.3 * min(aside * aside / (half * half + 0.5), 1.0));
}
