// The k nearest candidates so far, by distance.
//
// SHORTLIST: k, rounded up to one of a few sizes, so that the list can live in registers.
// BREAKS_TIES: of two at one distance the lower row comes first. Without it no rows are held, and `is_tied` tells
// whether they would have mattered.

import constants::SHORTLIST;
import package::base::space::{NOWHERE, offset_to};
import package::base::types::NONE;
import package::step::boid::Boid;
import package::step::view::in_view;
import package::supplied::columns::{old_positions, rows};
import package::supplied::parameters::parameters;

// Only the last k entries are used; the rest hold -1, which nothing beats. These are separate arrays since FXC can't
// write at a variable index into a struct's array.
var<private> nearest_distances_squared: array<f32, SHORTLIST>;
var<private> nearest_slots: array<u32, SHORTLIST>;
var<private> nearest_rows: array<u32, SHORTLIST>;
// The squared distance of the nearest that has fallen off the list.
var<private> runner_up: f32;

fn clear_shortlist(radius: f32) {
    runner_up = NOWHERE;
    for (var place = 0u; place < SHORTLIST; place++) {
        nearest_distances_squared[place] = select(-1.0, radius * radius, place + parameters.nearest >= SHORTLIST);
        nearest_slots[place] = NONE;
        @if(BREAKS_TIES) {
            nearest_rows[place] = 0u;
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

// One entry of the list. Its row is 0 unless ties are broken.
struct Entry {
    distance_squared: f32,
    slot: u32,
    row: u32,
}

fn entry_at(place: u32) -> Entry {
    @if(BREAKS_TIES) return Entry(nearest_distances_squared[place], nearest_slots[place], nearest_rows[place]);
    @if(!BREAKS_TIES) return Entry(nearest_distances_squared[place], nearest_slots[place], 0u);
}

fn set_entry(place: u32, entry: Entry) {
    nearest_distances_squared[place] = entry.distance_squared;
    nearest_slots[place] = entry.slot;
    @if(BREAKS_TIES) {
        nearest_rows[place] = entry.row;
    }
}

fn beats(one: Entry, other: Entry) -> bool {
    return (one.distance_squared < other.distance_squared)
        | ((one.distance_squared == other.distance_squared) & (one.row < other.row));
}

fn choose(if_false: Entry, if_true: Entry, condition: bool) -> Entry {
    return Entry(
        select(if_false.distance_squared, if_true.distance_squared, condition),
        select(if_false.slot, if_true.slot, condition),
        select(if_false.row, if_true.row, condition),
    );
}

fn offer(boid: Boid, other: u32) {
    let offset = offset_to(boid.position, old_positions[other]);
    let distance_squared = dot(offset, offset);
    if (distance_squared > kth_distance_squared()) | (other == boid.slot) | !in_view(boid, offset, distance_squared) {
        return;
    }
    @if(BREAKS_TIES) let newcomer = Entry(distance_squared, other, rows[other]);
    @if(!BREAKS_TIES) let newcomer = Entry(distance_squared, other, 0u);
    runner_up = select(NOWHERE, kth_distance_squared(), is_full());
    // Each place depends only on the list as it was, so none waits for another.
    for (var from_end = 1u; from_end < SHORTLIST; from_end++) {
        let held = entry_at(SHORTLIST - from_end);
        let nearer = entry_at(SHORTLIST - from_end - 1u);
        let incoming = choose(newcomer, nearer, beats(newcomer, nearer));
        set_entry(SHORTLIST - from_end, choose(held, incoming, beats(newcomer, held)));
    }
    set_entry(0u, choose(entry_at(0u), newcomer, beats(newcomer, entry_at(0u))));
}
