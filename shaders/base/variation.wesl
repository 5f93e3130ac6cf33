// A boid's own lasting factors. They are hashes of the seed and its id, so they take no memory and no column.

import package::base::random::{FOR_VARIATION, random};
import package::base::space::world;

// Uniform within 1 ± `spread`. Each value of `draw` gives another.
fn own_factor(id: u32, draw: u32, spread: f32) -> f32 {
    return 1.0 + spread * (2.0 * random(world.temperament_key, FOR_VARIATION, id, draw).x - 1.0);
}
