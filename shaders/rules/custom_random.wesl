// The random numbers that a user's rule is given. Each is a hash of the seed, the step, the boid's id and `n`.

import package::base::random::{
    FOR_OWN_DIRECTION, FOR_OWN_GAUSSIAN, FOR_OWN_RANDOM, random as hashed, random_direction as hashed_direction,
};
import package::base::space::world;
import package::base::vector::Vector;
import package::supplied::custom_scope::Me;

fn random(me: Me, n: u32) -> f32 {
    return hashed(world.step.random_key, FOR_OWN_RANDOM, me.id, n).x;
}

// Box and Muller's method. A GPU's cosine is precise only within ±π, and its logarithm may be above 0 near 1.
fn gaussian(me: Me, n: u32) -> f32 {
    let pair = hashed(world.step.random_key, FOR_OWN_GAUSSIAN, me.id, n);
    return sqrt(max(-2.0 * log(1.0 - pair.x), 0.0)) * cos(3.1415925 * (2.0 * pair.y - 1.0));
}

fn random_direction(me: Me, n: u32) -> Vector {
    return hashed_direction(world.step.random_key, FOR_OWN_DIRECTION, me.id, n);
}
