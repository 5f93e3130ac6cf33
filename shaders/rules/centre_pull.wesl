// A spring from the middle of the world.

import package::base::space::world_size;
import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn force(boid: Boid) -> Vector {
    return parameters.centre_pull * (0.5 * world_size() - boid.position);
}
