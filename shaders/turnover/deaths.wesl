// Takes one species' dead out of its slots. Only those who must move do, and in any order, since the next step sorts.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::base::types::{GHOST, NEIGHBOUR_BITS};
import package::supplied::columns_mut::{old_positions, old_velocities, positions, rows, senses, velocities};
import package::turnover::crew::{crew_size, first_case, own_reckoning};
import package::turnover::lists::member_of_rank;
import package::turnover::marks::DYING;

var<storage, read_write> ids: array<u32>;

fn copy_boid(source: u32, slot: u32) {
    positions[slot] = positions[source];
    velocities[slot] = velocities[source];
    old_positions[slot] = old_positions[source];
    old_velocities[slot] = old_velocities[source];
    rows[slot] = rows[source];
}

// The last quarter of the slots is a ring of the latest dead, for as long as the living don't need it.
@compute @workgroup_size(WORKGROUP_SIZE)
fn leave_ghosts(thread: Thread) {
    let own = own_reckoning();
    let ring = own.room / 4u;
    let ghosts = min(own.deaths, ring);
    for (var rank = first_case(thread_index(thread), ghosts); rank < ghosts; rank += crew_size()) {
        let place = own.room - 1u - (own.earlier_deaths % ring + rank) % ring;
        if place >= own.living + max(own.births, own.deaths) - own.deaths {
            copy_boid(member_of_rank(DYING, own.first_dying + rank), own.first_slot + place);
            senses[own.first_slot + place] = GHOST | ((world.step.number.x + 1u) & NEIGHBOUR_BITS);
        }
    }
}

// How many of the species die in slots before this one.
fn deaths_before(slot: u32) -> u32 {
    let own = own_reckoning();
    var before = 0u;
    for (var left = own.deaths; left > 0u; left /= 2u) {
        before += select(0u, (left + 1u) / 2u, member_of_rank(DYING, own.first_dying + before + (left - 1u) / 2u) < slot);
    }
    return before;
}

// The survivors past the new end of the living move into the slots that no newborn has taken.
@compute @workgroup_size(WORKGROUP_SIZE)
fn close_ranks(thread: Thread) {
    let own = own_reckoning();
    let lost = own.deaths - min(own.births, own.deaths);
    let end = own.first_slot + own.living - lost;
    for (var beyond = first_case(thread_index(thread), lost); beyond < lost; beyond += crew_size()) {
        let source = end + beyond;
        let earlier_deaths = deaths_before(source);
        if deaths_before(source + 1u) == earlier_deaths {
            let earlier_survivors = beyond - (earlier_deaths - deaths_before(end));
            let slot = member_of_rank(DYING, own.first_dying + own.births + earlier_survivors);
            copy_boid(source, slot);
            senses[slot] = senses[source];
            ids[slot] = ids[source];
        }
    }
}
