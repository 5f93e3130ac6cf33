// Steering by the neighbours' mean velocity.
//
// ALIGNMENT_MODE: steer by the mean minus the boid's own velocity, by the mean itself, or by its direction.

import constants::ALIGNMENT_MODE;
import package::base::space::unit;
import package::base::vector::Vector;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::parameters::alignment_weight;

const MATCH = 0u;
const MEAN = 1u;
const UNIT = 2u;

alias Sum = Vector;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    return sum + f32(other.is_averaged) * other.velocity;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    var steering = (sum + around.self_share * boid.velocity) * around.share;
    if ALIGNMENT_MODE == MATCH {
        steering -= boid.velocity;
    } else if ALIGNMENT_MODE == UNIT {
        steering = unit(steering);
    }
    return select(0.0, alignment_weight(boid.id), around.share > 0.0) * steering;
}
