// Speeding up or slowing down towards a preferred speed.

import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn force(boid: Boid) -> Vector {
    return parameters.cruise_weight * (parameters.cruise_speed - length(boid.velocity)) * boid.heading;
}
