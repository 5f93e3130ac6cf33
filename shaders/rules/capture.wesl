// A visitor for within.wesl. Each boid looks for the hunter that catches it, so none is caught twice. After the move,
// one that was caught starts again somewhere else.
//
// HAS_OBSTACLES: whether there are any to keep clear of. HAS_GROUND: one of them is a terrain.

import constants::HAS_OBSTACLES;
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::log::{BOID_CAUGHT, log_event};
import package::base::space::Motion;
import package::base::types::NONE;
import package::step::anywhere::random_place;
import package::step::boid::{Boid, Candidate};
@if(HAS_GROUND) import package::step::ground::above_ground;
import package::step::obstacles::free_place;
import package::step::senses::set_senses;
import package::step::worms::JUST_CAUGHT;
import package::supplied::columns::{add_to_fed, ids, set_fed, set_target, target_of};
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

struct Sums {
    // The complement of the lowest id, so that 0 means nobody.
    captor: u32,
}

fn radius_for(species: u32) -> f32 {
    return parameters.hunter_reach[species / 4u][species % 4u];
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if other.is_near {
        (*sums).captor = max((*sums).captor, ~ids[other.slot]);
    }
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    if stride > 1u {
        set_senses(boid, senses[boid.slot], true);
    }
    if sums.captor != 0u {
        set_target(boid.id, JUST_CAUGHT);
        add_to_fed(~sums.captor, 1u);
        if atomicAdd(&counters[seat.world].catches[0], 1u) == NONE {
            atomicAdd(&counters[seat.world].catches[1], 1u);
        }
        log_event(BOID_CAUGHT, boid.id, vec2u(~sums.captor, 0u));
    }
}

fn after_move(boid: Boid, motion: Motion) -> Motion {
    if target_of(boid.id) != JUST_CAUGHT {
        return motion;
    }
    set_fed(boid.id, 0u);
    set_target(boid.id, 0u);
    var place = random_place(boid.id, 0u);
    if HAS_OBSTACLES {
        place = free_place(place, boid.id);
    }
    @if(HAS_GROUND) {
        place = above_ground(place, boid.id);
    }
    return Motion(place, boid.velocity);
}
