// The places where boids can sit, which src/simulation/stages/perches lays out. No two are too close, so a boid needs
// only to have its own to itself.

import package::base::level::UP;
import package::base::texels::texel;
import package::base::types::MOST_SPECIES;
import package::step::contact::skin;

// For each species the first of its places and their number, and then the lookup's header. Then a texel for each place,
// with its point in its obstacle's frame and that obstacle's index. Last is the lookup, four words to a texel.
var places: texture_2d<u32>;
// For each obstacle, as it is in this step.
var perch_frames: texture_2d<u32>;

const FRAME_TEXELS = 5u;

struct Place {
    point: vec3f,
    // The point above it from which a boid goes straight down.
    gate: vec3f,
    obstacle: u32,
}

fn frame_row(obstacle: u32, row: u32) -> vec4f {
    return bitcast<vec4f>(texel(perch_frames, FRAME_TEXELS * obstacle + row));
}

fn is_perch(obstacle: u32) -> bool {
    return frame_row(obstacle, 1u).w != 0.0;
}

// The direction across a wire, or zero for anything else.
fn across(obstacle: u32) -> vec3f {
    return frame_row(obstacle, 2u).xyz * frame_row(obstacle, 2u).w;
}

// The centre and the half size of what a boid must fly round if it is below. A wire has no size.
fn bulk_of(obstacle: u32) -> mat2x3f {
    return mat2x3f(frame_row(obstacle, 3u).xyz, frame_row(obstacle, 4u).xyz);
}

// The first and the count.
fn places_of(species: u32) -> vec2u {
    return texel(places, species).xy;
}

fn is_place_of(species: u32, place: u32) -> bool {
    return place - places_of(species).x < places_of(species).y;
}

fn place_at(index: u32) -> Place {
    let words = texel(places, MOST_SPECIES + index);
    let own = bitcast<vec3f>(words.xyz);
    let along = frame_row(words.w, 0u);
    let surface = frame_row(words.w, 3u).xyz + own.x * along.xyz + own.y * frame_row(words.w, 1u).xyz
        + own.z * frame_row(words.w, 2u).xyz;
    let point = surface + 4.0 * skin(surface) * UP;
    return Place(point, point + along.w * UP, words.w);
}

// The lookup is a hash table of cubes, with a linked list of places for each. Its header has the number of places, the
// number of lists, its first texel, and a cube's side.
fn lookup_word(index: u32) -> u32 {
    return texel(places, texel(places, MOST_SPECIES).z + index / 4u)[index % 4u];
}

fn cube_side() -> f32 {
    return bitcast<f32>(texel(places, MOST_SPECIES).w);
}

// 0 ends a list.
fn first_in(cube: vec3i) -> u32 {
    let hash = dot(bitcast<vec3u>(cube), vec3u(73856093u, 19349663u, 83492791u));
    return lookup_word(hash % texel(places, MOST_SPECIES).y);
}

fn next_after(place: u32) -> u32 {
    return lookup_word(texel(places, MOST_SPECIES).y + place);
}
