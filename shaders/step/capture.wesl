// A visitor for within.wesl. Each boid looks for the hunter that catches it, so none is caught twice.
// `advance` then moves it.

import package::base::log::{BOID_CAUGHT, log_event};
import package::base::counters::counters;
import package::base::types::{JUST_CAUGHT, NONE};
import package::step::boid::{Boid, Candidate, ids, rules};
import package::step::senses::{senses, set_senses};
import package::step::worms::memories;

struct Sums {
    // The complement of the lowest id, so that 0 means nobody.
    captor: u32,
}

fn radius_for(species: u32) -> f32 {
    return rules.hunter_reach[species / 4u][species % 4u];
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
        atomicStore(&memories[boid.id].worm, JUST_CAUGHT);
        atomicAdd(&memories[~sums.captor].fed, 1u);
        if atomicAdd(&counters.catches[0], 1u) == NONE {
            atomicAdd(&counters.catches[1], 1u);
        }
        log_event(BOID_CAUGHT, boid.id, vec2u(~sums.captor, 0u));
    }
}
