// Brings one species' children and arrivals into the world. They take the slots of the dead, and then those after the
// living. It takes two passes, since one has too few bindings.
//
// BREEDS: the species does. PLANES: the store's by row. ATTRIBUTES: the scenario's.

import constants::{ATTRIBUTES, PLANES};
import package::base::attributes::set_attribute;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::{BIRTH_TIME, ID};
import package::base::log::{BOID_BORN, log_event};
import package::base::random::{FOR_CAPACITY, random_bits};
import package::base::space::{Motion, apply_edges, world};
import package::base::store::set_word;
import package::base::texels::texel;
import package::base::types::NONE;
import package::base::vector::narrow;
import package::step::litter::{litter_attribute, litter_motion};
import package::step::obstacles::free_place;
import package::supplied::columns::{FIRST_ATTRIBUTE, FIRST_OF_LIFE};
import package::supplied::columns_mut::{old_positions, old_velocities, positions, rows, senses, velocities};
import package::supplied::parameters::parameters;
import package::turnover::agenda::{Reckoning, plus};
import package::turnover::crew::{crew_size, first_case, own_reckoning};
import package::turnover::lists::{lists, member_of_rank, place_of_parent_row};
import package::turnover::marks::{DYING, FREE_ROWS, PARENTS, parent_at, take_row};

// A position, a velocity, and the attributes in fours.
const TEXELS_PER_ARRIVAL = 2u + (ATTRIBUTES + 3u) / 4u;

var arrivals: texture_2d<u32>;
var<storage, read_write> ids: array<u32>;
// By row: the id of its parent, and the step of the first state that it is in.
var<storage, read_write> lineage: array<vec4u>;

// One to one on the numbers under `count`, and another order in each step. Rounds of odd multiples and shifts are one
// to one on a power of two, and are repeated until the result is in range. The last turn gives all the same chances.
fn shuffled(index: u32, count: u32) -> u32 {
    let keys = random_bits(world.step.random_key, FOR_CAPACITY, parameters.part.level, 0u);
    let bits = firstLeadingBit(count) + 1u;
    var place = index;
    loop {
        for (var round = 0u; round < 3u; round++) {
            place = (place * ((keys[round] >> 3u) | 1u) + keys[(round + 1u) % 3u]) & ((1u << bits) - 1u);
            place ^= place >> ((bits + 1u) / 2u);
        }
        if place < count {
            break;
        }
    }
    return (place + keys.w % count) % count;
}

struct Birth {
    slot: u32,
    // The slot that its parent had, or NONE for an arrival.
    parent: u32,
    // An arrival's first texel.
    arrival: u32,
}

fn birth_of_rank(own: Reckoning, rank: u32) -> Birth {
    var candidate = rank;
    if own.births < own.candidates {
        candidate = shuffled(rank, own.candidates);
    }
    let arrival = own.first_arrival + candidate - own.parents;
    var birth = Birth(own.first_slot + own.living + rank - own.deaths, NONE, arrival * TEXELS_PER_ARRIVAL);
    if rank < own.deaths {
        birth.slot = member_of_rank(DYING, own.first_dying + rank);
    }
    @if(BREEDS) if candidate < own.parents {
        birth.parent = member_of_rank(PARENTS, own.first_parent + candidate);
    }
    return birth;
}

fn attribute_at_birth(birth: Birth, index: u32) -> f32 {
    @if(BREEDS) if birth.parent != NONE {
        return litter_attribute(index, birth.parent);
    }
    return bitcast<f32>(texel(arrivals, birth.arrival + 2u + index / 4u)[index % 4u]);
}

fn motion_at_birth(birth: Birth) -> Motion {
    @if(BREEDS) if birth.parent != NONE {
        return litter_motion(birth.parent);
    }
    let position = bitcast<vec3f>(texel(arrivals, birth.arrival).xyz);
    return Motion(narrow(position), narrow(bitcast<vec3f>(texel(arrivals, birth.arrival + 1u).xyz)));
}

fn fill_row(row: u32, id: vec2u, birth: Birth) {
    for (var plane = 0u; plane < PLANES; plane++) {
        if plane < FIRST_OF_LIFE || plane >= FIRST_ATTRIBUTE + ATTRIBUTES {
            set_word(plane, row, 0u);
        }
    }
    for (var word = 0u; word < 2u; word++) {
        set_word(ID + word, row, id[word]);
        set_word(BIRTH_TIME + word, row, bitcast<u32>(own_reckoning().time_after[word]));
    }
    for (var index = 0u; index < ATTRIBUTES; index++) {
        set_attribute(index, row, attribute_at_birth(birth, index));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn enrol_births(thread: Thread) {
    let own = own_reckoning();
    for (var rank = first_case(thread_index(thread), own.births); rank < own.births; rank += crew_size()) {
        let birth = birth_of_rank(own, rank);
        let row = member_of_rank(FREE_ROWS, own.first_free + rank);
        let id = plus(own.first_id, rank);
        var parent = vec3u(NONE);
        if birth.parent != NONE {
            parent = parent_at(birth.parent);
        }
        take_row(row);
        fill_row(row, id, birth);
        lineage[row] = vec4u(parent.xy, plus(world.step.number, 1u));
        lists[place_of_parent_row(birth.slot)] = parent.z;
        rows[birth.slot] = row;
        ids[birth.slot] = id.x;
        log_event(BOID_BORN | (parameters.part.level << 8u), id, parent.xy);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn place_births(thread: Thread) {
    let own = own_reckoning();
    for (var rank = first_case(thread_index(thread), own.births); rank < own.births; rank += crew_size()) {
        let birth = birth_of_rank(own, rank);
        var motion = apply_edges(motion_at_birth(birth));
        @if(HAS_OBSTACLES) {
            motion.position = free_place(motion.position, own.first_id.x + rank);
        }
        positions[birth.slot] = motion.position;
        old_positions[birth.slot] = motion.position;
        velocities[birth.slot] = motion.velocity;
        old_velocities[birth.slot] = motion.velocity;
        senses[birth.slot] = 0u;
    }
}
