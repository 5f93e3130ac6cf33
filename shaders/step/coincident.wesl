// Two boids at one point part in opposite directions, as strongly as at half the radius.

import package::base::random::{FOR_PARTING, random_direction};
import package::base::space::world;
import package::base::vector::Vector;
import package::step::boid::Boid;
import package::step::push::strength;
import package::supplied::columns::ids;

fn parting_push(falloff: u32, boid: Boid, other: u32, radius: f32) -> Vector {
    let id = ids[other];
    let direction = random_direction(world.step.random_key, FOR_PARTING, min(boid.id, id), max(boid.id, id));
    return direction * select(-1.0, 1.0, boid.id < id) * strength(falloff, 0.5 * radius, radius);
}
