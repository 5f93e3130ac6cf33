// A random turn, uniform within an angle.

import package::base::random::{FOR_NOISE, random};
import package::base::space::world;
import package::base::vector::{Vector, scatter};
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn new_heading(boid: Boid, heading: Vector) -> Vector {
    return scatter(heading, parameters.half_noise, random(world.step.random_key, FOR_NOISE, boid.id, 0u).xy);
}
