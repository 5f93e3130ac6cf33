// Slowing in proportion to speed.

import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn force(boid: Boid) -> Vector {
    return -(parameters.drag * boid.velocity);
}
