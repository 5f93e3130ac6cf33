// A constant acceleration.

import package::base::vector::{Vector, narrow};
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn force(boid: Boid) -> Vector {
    return narrow(parameters.wind);
}
