// Two boids at one point part in opposite directions, as strongly as at half the radius.

import package::base::random::arbitrary_direction;
import package::base::space::world;
import package::base::vector::Vector;
import package::step::push::stiffness;
import package::supplied::columns::rows;

// On the boid in `slot`.
fn parting_push(falloff: u32, slot: u32, other_slot: u32, radius: f32) -> Vector {
    let own = rows[slot];
    let other = rows[other_slot];
    let direction = arbitrary_direction(world.step.random_key, min(own, other), max(own, other));
    return direction * select(-0.5, 0.5, own < other) * radius * stiffness(falloff, 0.25 * radius * radius, radius);
}
