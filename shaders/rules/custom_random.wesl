// The random numbers that a user's rule is given. Each is a hash of the seed, the step, the boid's id and `n`.

import package::base::circle::UNDER_PI;
import package::base::random::{
    FOR_OWN_DIRECTION, FOR_OWN_GAUSSIAN, FOR_OWN_RANDOM, random as hashed, random_direction as hashed_direction,
};
import package::base::space::world;
import package::base::vector::Vector;
import package::supplied::custom_scope::Me;

// The whole id of the boid whose rule runs. `me.id` is its low word.
var<private> own_id: vec2u;

// A rule may give `me` another id, so that several boids draw the same.
fn key_for(me: Me) -> vec2u {
    return world.step.random_key + vec2u(0u, select(0u, own_id.y, me.id == own_id.x));
}

fn random(me: Me, n: u32) -> f32 {
    return hashed(key_for(me), FOR_OWN_RANDOM, me.id, n).x;
}

// Box and Muller's method. A GPU's cosine is precise only within ±π, and its logarithm may be above 0 near 1.
fn gaussian(me: Me, n: u32) -> f32 {
    let pair = hashed(key_for(me), FOR_OWN_GAUSSIAN, me.id, n);
    return sqrt(max(-2.0 * log(1.0 - pair.x), 0.0)) * cos(UNDER_PI * (2.0 * pair.y - 1.0));
}

fn random_direction(me: Me, n: u32) -> Vector {
    return hashed_direction(key_for(me), FOR_OWN_DIRECTION, me.id, n);
}
