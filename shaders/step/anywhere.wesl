// A new place for a boid that is caught, or stuck in an obstacle.

import package::base::random::{FOR_PLACE, random};
import package::base::space::{folded_into_world, world, world_size};
import package::base::vector::{Vector, narrow};

fn random_place(id: u32, attempt: u32) -> Vector {
    return folded_into_world(narrow(random(world.step.random_key, FOR_PLACE, id, attempt).xyz) * world_size());
}
