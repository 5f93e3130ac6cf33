// Every random number is a hash of a key (from the seed and the step), ids and a purpose.

import package::base::circle::UNDER_PI;
import package::base::vector::{Vector, narrow, scatter};

const FOR_SAMPLING = 2u;
const FOR_WANDER = 4u;
const FOR_NOISE = 5u;
const FOR_PLACE = 6u;
const FOR_VARIATION = 7u;
const FOR_OWN_RANDOM = 8u;
const FOR_OWN_GAUSSIAN = 9u;
const FOR_OWN_DIRECTION = 10u;
const FOR_FORM = 11u;
const FOR_EDDIES = 12u;
const FOR_SOURCES = 13u;
const FOR_PAIRS = 14u;
const FOR_HUNTING = 15u;
const FOR_CAPACITY = 16u;
const FOR_PERCHING = 17u;
const FOR_SWERVES = 18u;

fn stir(v: vec4u) -> vec4u {
    let x = v.x + v.y * v.w;
    let y = v.y + v.z * x;
    let z = v.z + x * y;
    return vec4u(x, y, z, v.w + y * z);
}

// The pcg4d hash of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
fn random_bits(key: vec2u, purpose: u32, id: u32, other: u32) -> vec4u {
    let once = stir(vec4u(id, other, key.x + purpose, key.y) * 1664525u + 1013904223u);
    return stir(once ^ (once >> vec4u(16)));
}

// Two numbers in [0, 1), of 16 bits each. It is far shorter than `random`, and good enough to break a tie.
fn quick_random(words: vec2u) -> vec2f {
    let mixed = dot(words, vec2u(0x9e3779b1u, 0x85ebca6bu));
    let bits = (mixed ^ (mixed >> 15u)) * 0xc2b2ae35u;
    return vec2f(vec2u(bits >> 16u, (bits ^ (bits >> 16u)) & 0xffffu)) / 65536.0;
}

// A cheap number in [0, 1) for a place. Added before a cut to a whole number, it rounds with no bias.
fn dither(place: vec2f) -> f32 {
    return quick_random(bitcast<vec2u>(place)).x;
}

// Uniform in [0, 1).
fn random(key: vec2u, purpose: u32, id: u32, other: u32) -> vec4f {
    return vec4f(random_bits(key, purpose, id, other) >> vec4u(8)) / 16777216.0;
}

// From two numbers that are uniform in [0, 1).
fn direction_of(random: vec2f) -> Vector {
    return scatter(narrow(vec3f(1.0, 0.0, 0.0)), UNDER_PI, random);
}

fn random_direction(key: vec2u, purpose: u32, id: u32, other: u32) -> Vector {
    return direction_of(random(key, purpose, id, other).xy);
}

// For where nothing decides a direction, as between two boids at one point.
fn arbitrary_direction(key: vec2u, id: u32, other: u32) -> Vector {
    return direction_of(quick_random(key ^ vec2u(id, other)));
}
