// A visitor for within.wesl. Each boid looks for the hunter that catches it, so none is caught twice. After the move,
// one that was caught and lives starts again somewhere else.
//
// HAS_OBSTACLES: whether there are any to keep clear of. HAS_GROUND: one of them is a terrain.
// KILLING, AIMING: a bit for each species that kills, and for each that catches only what aim.wesl has chosen.
// FALLS_TO_NEAREST: there is such a species. Otherwise the hunter with the lowest row has it.

import constants::{AIMING, HAS_OBSTACLES, KILLING, QUARRY};
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::identity::id_of;
import package::base::log::{BOID_CAUGHT, log_event};
import package::base::space::Motion;
import package::base::store::scratch;
import package::base::types::NONE;
import package::step::anywhere::random_place;
import package::step::boid::{Boid, Candidate};
import package::step::closest::{Closest, closer};
import package::step::fate::{CAUGHT, KILLED, add_to_fate};
@if(HAS_GROUND) import package::step::ground::above_ground;
import package::step::meals::feed;
import package::step::obstacles::free_place;
import package::step::senses::set_senses;
import package::step::sought::species_at;
import package::step::worms::JUST_CAUGHT;
import package::supplied::columns::{rows, set_fed, set_target, target_of};
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

alias Sums = Closest;

fn radius_for(species: u32) -> f32 {
    return parameters.hunter_reach[species / 4u][species % 4u];
}

fn is_among(species: u32, slot: u32) -> bool {
    return ((species >> species_at(slot)) & 1u) == 1u;
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if other.is_near && (!is_among(AIMING, other.slot) || scratch(QUARRY, other.slot) == boid.slot) {
        @if(FALLS_TO_NEAREST) {
            *sums = closer(*sums, boid, other);
        }
        @if(!FALLS_TO_NEAREST) if ~rows[other.slot] > (*sums).closeness {
            *sums = Closest(~rows[other.slot], 0u, other.slot);
        }
    }
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    if stride > 1u {
        set_senses(boid, senses[boid.slot], true);
    }
    if sums.closeness == 0u {
        return;
    }
    let is_killed = is_among(KILLING, sums.slot);
    @if(TURNOVER) add_to_fate(boid.slot, select(CAUGHT, CAUGHT | KILLED, is_killed));
    if !is_killed {
        set_target(boid.row, JUST_CAUGHT);
    }
    feed(rows[sums.slot]);
    if atomicAdd(&counters[seat.world].catches[0], 1u) == NONE {
        atomicAdd(&counters[seat.world].catches[1], 1u);
    }
    log_event(BOID_CAUGHT, id_of(boid.row), id_of(rows[sums.slot]));
}

fn after_move(boid: Boid, motion: Motion) -> Motion {
    if target_of(boid.row) != JUST_CAUGHT {
        return motion;
    }
    set_fed(boid.row, 0u);
    set_target(boid.row, 0u);
    var place = random_place(boid.id, 0u);
    if HAS_OBSTACLES {
        place = free_place(place, boid.id);
    }
    @if(HAS_GROUND) {
        place = above_ground(place, boid.id);
    }
    return Motion(place, boid.velocity);
}
