// Speeding up or slowing down towards a preferred speed.

import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::{cruise_speed, cruise_weight};

fn force(boid: Boid) -> Vector {
    return cruise_weight(boid.id) * (cruise_speed(boid.id) - length(boid.velocity)) * boid.heading;
}
