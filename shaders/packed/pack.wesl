// Packs the chosen boids of one species into the 16-bit words of a packed frame, which docs/watching.md lays out.
//
// COLOUR_BY: the look's. OWN, FED, ABSENT, FIRST_SHADE, SHADES: the tones, from src/packed/tones.rs.
// TURNOVER: no boid has a record of its own. Those in a sample of the living are listed in any order, each after its id,
// and src/packed/seating.rs gives them their places.
// PERCHES: some species does.

import constants::{ABSENT, COLOUR_BY, FED, FIRST_SHADE, OWN, SHADES, TURNOVER};
import package::base::circle::TAU;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::id_of;
import package::base::random::{FOR_SAMPLING, random};
import package::base::shade::{BY_EFFORT, BY_FED, Scales, shade_of};
import package::base::space::{open_axes, world};
import package::base::types::NONE;
import package::base::vector::{DIMENSIONS, narrow, widen};
import package::packed::chosen::place_of;
@if(PERCHES) import package::perch::plan::{SITTING, direction_of_facing, plan_of};
import package::supplied::columns::{fed_of, positions, rows, velocities};

struct Packing {
    low: vec3f,
    first_slot: u32,
    span: vec3f,
    count: u32,
    speed_range: vec2f,
    most_change: f32,
    most_neighbours: f32,
    attribute_range: vec2f,
    stands_out: u32,
    species: u32,
    // How far the range has gone with the camera, in spans.
    shift: vec3f,
    // With TURNOVER: how many to aim for, and the words of their list, which starts with their number.
    shown: u32,
    first_word: u32,
    end_word: u32,
    perches: u32,
}

var<uniform> packing: Packing;
var<storage, read_write> gathered: array<atomic<u32>>;

fn level(share: f32, levels: u32) -> u32 {
    return u32(round(share * f32(levels - 1u)));
}

fn tone_of(slot: u32) -> u32 {
    if packing.stands_out != 0u {
        return OWN;
    }
    // Where boids live by eating, nearly all would be gold.
    if fed_of(rows[slot]) > 0u && (!TURNOVER || COLOUR_BY == BY_FED) {
        return FED;
    }
    let scales = Scales(packing.speed_range, packing.most_change, packing.most_neighbours, packing.attribute_range);
    let shade = shade_of(slot, COLOUR_BY, scales);
    if COLOUR_BY == BY_EFFORT {
        return FIRST_SHADE + level(shade.share, 4u) * 3u + level(shade.speed, 3u);
    }
    return select(OWN, FIRST_SHADE + level(shade.share, SHADES), shade.is_on_ramp);
}

fn angle_word(across: f32, along: f32) -> u32 {
    return u32(65536.0 * fract(atan2(across, along + 1e-30) / TAU)) & 0xffffu;
}

fn angle_words(heading: vec3f) -> vec2u {
    return vec2u(angle_word(heading.y, heading.x), angle_word(heading.z, length(heading.xy)));
}

// Its bearing and its climb. In a species that perches, the lowest bit of the climb says whether it sits.
fn angles_of(slot: u32) -> vec2u {
    var angles = angle_words(widen(velocities[slot]));
    @if(PERCHES) if packing.perches != 0u {
        let plan = plan_of(rows[slot]);
        if plan.stage == SITTING {
            angles = angle_words(direction_of_facing(plan.facing));
        }
        angles.y = (angles.y & 0xfffeu) | u32(plan.stage == SITTING);
    }
    return angles;
}

// Where the record of the boid in `slot` starts, or NONE.
@if(!TURNOVER)
fn first_word_for(slot: u32) -> u32 {
    return select(place_of(slot) * DIMENSIONS, NONE, slot - packing.first_slot >= packing.count || place_of(slot) == NONE);
}

@if(TURNOVER)
fn first_word_for(slot: u32) -> u32 {
    let living = world.headcounts.species[packing.species].living;
    if slot - packing.first_slot >= living {
        return NONE;
    }
    let id = id_of(rows[slot]).x;
    if random(vec2u(), FOR_SAMPLING, id, 0u).x * f32(living) > f32(packing.shown) {
        return NONE;
    }
    let first = packing.first_word + 1u + atomicAdd(&gathered[packing.first_word], 1u) * (1u + DIMENSIONS);
    if first >= packing.end_word {
        return NONE;
    }
    atomicStore(&gathered[first], id);
    return first + 1u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pack(thread: Thread) {
    let slot = packing.first_slot + thread_index(thread);
    let first = first_word_for(slot);
    if first == NONE {
        return;
    }
    let share = (widen(positions[slot]) - packing.low) / packing.span - packing.shift;
    // Words still count from `low`, and wrap, so a shift changes none.
    let within = vec3u(clamp(65536.0 * share, vec3f(), vec3f(65535.0)));
    let at = (within + vec3u(65536.0 * fract(packing.shift))) & vec3u(0xffffu);
    let tone = select(tone_of(slot), ABSENT, any(open_axes() & (narrow(share) != narrow(saturate(share)))));
    let angles = angles_of(slot);

    atomicStore(&gathered[first], at.x | (at.y << 16u));
    atomicStore(&gathered[first + 1u], angles.x | (tone << 16u));
    if DIMENSIONS == 3u {
        atomicStore(&gathered[first + 2u], at.z | (angles.y << 16u));
    }
}
