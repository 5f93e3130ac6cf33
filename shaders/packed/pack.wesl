// Packs the chosen boids of one species into the 16-bit words of a packed frame, which docs/watching.md lays out.
//
// COLOUR_BY: the look's. OWN, FED, ABSENT, FIRST_SHADE, SHADES: the tones, from src/packed/header.rs.

import constants::{ABSENT, COLOUR_BY, EDGES, FED, FIRST_SHADE, OWN, SHADES};
import package::base::colour_by::{BY_ALARM, BY_CROWDING, BY_EFFORT, BY_FORCE, BY_SPEED};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::types::{NEIGHBOUR_BITS, NONE, OPEN, PREDATOR_CLOSE, PREDATOR_IN_SIGHT};
import package::base::vector::{DIMENSIONS, Vector, widen};
import package::packed::chosen::{ids, place_of, positions, velocities};

const TURN = 6.2831855;

struct Packing {
    low: vec3f,
    first_slot: u32,
    span: vec3f,
    count: u32,
    speed_range: vec2f,
    // The change of velocity in one step, and the neighbours, that reach the end of the ramp.
    most_change: f32,
    most_neighbours: f32,
    stands_out: u32,
}

var<uniform> packing: Packing;
var<storage, read_write> records: array<u32>;
var<storage> old_velocities: array<Vector>;
var<storage> senses: array<u32>;
// `Memory`, whose atomics a read-only binding can't have.
var<storage> memories: array<vec2u>;

fn level(share: f32, levels: u32) -> u32 {
    return u32(round(saturate(share) * f32(levels - 1u)));
}

fn tone_of(slot: u32) -> u32 {
    if packing.stands_out != 0u {
        return OWN;
    }
    if memories[ids[slot]].x > 0u {
        return FED;
    }
    let pace = (length(velocities[slot]) - packing.speed_range.x) / (packing.speed_range.y - packing.speed_range.x);
    let effort = distance(velocities[slot], old_velocities[slot]) / packing.most_change;
    let sensed = senses[slot];
    switch COLOUR_BY {
        case BY_SPEED: {
            return FIRST_SHADE + level(pace, SHADES);
        }
        case BY_FORCE: {
            return FIRST_SHADE + level(sqrt(effort), SHADES);
        }
        case BY_EFFORT: {
            return FIRST_SHADE + level(effort, 4u) * 3u + level(pace, 3u);
        }
        case BY_CROWDING: {
            return FIRST_SHADE + level(sqrt(f32(sensed & NEIGHBOUR_BITS) / packing.most_neighbours), SHADES);
        }
        case BY_ALARM: {
            return select(OWN, FIRST_SHADE + level(f32((sensed & PREDATOR_CLOSE) != 0u), SHADES), (sensed & PREDATOR_IN_SIGHT) != 0u);
        }
        default: {
            return OWN;
        }
    }
}

fn angle_word(across: f32, along: f32) -> u32 {
    return u32(65536.0 * fract(atan2(across, along + 1e-30) / TURN)) & 0xffffu;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pack(thread: Thread) {
    let slot = packing.first_slot + thread_index(thread);
    if thread_index(thread) >= packing.count || place_of(slot) == NONE {
        return;
    }
    let share = (widen(positions[slot]) - packing.low) / packing.span;
    let at = vec3u(clamp(65536.0 * share, vec3f(), vec3f(65535.0)));
    let tone = select(tone_of(slot), ABSENT, EDGES == OPEN && any(share != saturate(share)));
    let velocity = widen(velocities[slot]);
    let bearing = angle_word(velocity.y, velocity.x);

    let first = place_of(slot) * DIMENSIONS;
    records[first] = at.x | (at.y << 16u);
    records[first + 1u] = bearing | (tone << 16u);
    if DIMENSIONS == 3u {
        records[first + 2u] = at.z | (angle_word(velocity.z, length(velocity.xy)) << 16u);
    }
}
