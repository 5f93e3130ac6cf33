// Steering towards the neighbours' centre.
//
// COHESION_MODE: by the mean offset, or by its direction.

import constants::COHESION_MODE;
import package::base::space::unit;
import package::base::vector::Vector;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::parameters::cohesion_weight;

const MEAN = 0u;
const UNIT = 1u;

alias Sum = Vector;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    return sum + f32(other.is_averaged) * other.offset;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    let offset = sum * around.share;
    return cohesion_weight(boid.id) * select(offset, unit(offset), COHESION_MODE == UNIT);
}
