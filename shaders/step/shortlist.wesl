// The k nearest candidates so far, by distance.
//
// SHORTLIST: k, rounded up to one of a few sizes, so that the list can live in registers.
// BREAKS_TIES: of two at one distance the lower id comes first. Without it no ids are held, and `is_tied` tells
// whether they would have mattered.

import constants::SHORTLIST;
import package::base::space::{NOWHERE, offset_to};
import package::base::types::NONE;
import package::step::boid::Boid;
import package::step::flock::in_view;
import package::supplied::columns::{ids, old_positions};
import package::supplied::parameters::parameters;

// Only the last k entries are used; the rest hold -1, which nothing beats. These are separate arrays since FXC can't
// write at a variable index into a struct's array.
var<private> nearest_distances_squared: array<f32, SHORTLIST>;
var<private> nearest_slots: array<u32, SHORTLIST>;
var<private> nearest_ids: array<u32, SHORTLIST>;
// The squared distance of the nearest that has fallen off the list.
var<private> runner_up: f32;

fn clear_shortlist(radius: f32) {
    runner_up = NOWHERE;
    for (var place = 0u; place < SHORTLIST; place++) {
        nearest_distances_squared[place] = select(-1.0, radius * radius, place + parameters.nearest >= SHORTLIST);
        nearest_slots[place] = NONE;
        @if(BREAKS_TIES) {
            nearest_ids[place] = 0u;
        }
    }
}

fn kth_distance_squared() -> f32 {
    return nearest_distances_squared[SHORTLIST - 1u];
}

fn is_full() -> bool {
    return nearest_slots[SHORTLIST - 1u] != NONE;
}

fn shortlist_length() -> u32 {
    var length = 0u;
    for (var place = 0u; place < SHORTLIST; place++) {
        length += u32(nearest_slots[place] != NONE);
    }
    return length;
}

fn is_tied() -> bool {
    return is_full() && runner_up == kth_distance_squared();
}

// The highest id that is on the list at the kth distance, or above that.
fn kth_id() -> u32 {
    @if(BREAKS_TIES) return nearest_ids[SHORTLIST - 1u];
    @if(!BREAKS_TIES) return select(0u, NONE, is_full());
}

fn offer(boid: Boid, other: u32) {
    let offset = offset_to(boid.position, old_positions[other]);
    var distance_squared = dot(offset, offset);
    if (distance_squared > kth_distance_squared()) | (other == boid.slot) | !in_view(boid, offset, distance_squared) {
        return;
    }
    var slot = other;
    @if(BREAKS_TIES) var id = ids[other];
    for (var place = 0u; place < SHORTLIST; place++) {
        let held_distance = nearest_distances_squared[place];
        let held_slot = nearest_slots[place];
        var beats = distance_squared < held_distance;
        @if(BREAKS_TIES) {
            let held_id = nearest_ids[place];
            beats |= (distance_squared == held_distance) & (id < held_id);
            nearest_ids[place] = select(held_id, id, beats);
            id = select(id, held_id, beats);
        }
        nearest_distances_squared[place] = select(held_distance, distance_squared, beats);
        nearest_slots[place] = select(held_slot, slot, beats);
        distance_squared = select(distance_squared, held_distance, beats);
        slot = select(slot, held_slot, beats);
    }
    runner_up = min(runner_up, select(distance_squared, NOWHERE, slot == NONE));
}
