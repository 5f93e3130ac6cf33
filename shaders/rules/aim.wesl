// A visitor for within.wesl. Each hunter notes the slot of its nearest prey in the plane QUARRY.

import constants::QUARRY;
import package::base::store::set_scratch;
import package::base::types::NONE;
import package::step::boid::{Boid, Candidate};
import package::step::closest::{Closest, closer};
import package::supplied::parameters::parameters;

alias Sums = Closest;

fn radius_for(species: u32) -> f32 {
    return parameters.reach;
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if other.is_near {
        *sums = closer(*sums, boid, other);
    }
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    set_scratch(QUARRY, boid.slot, select(sums.slot, NONE, sums.closeness == 0u));
}
