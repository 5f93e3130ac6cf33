// The sum of the forces on a boid, as one pass of the rules leaves it for the next.
//
// It waits in the place where the move will put the boid's new velocity, which is empty from the sort until then. A
// buffer of its own would be the ninth of the pass that moves a forager, and WebGPU promises eight.

import package::base::vector::Vector;
import package::supplied::columns_mut::velocities;

fn acceleration_at(slot: u32) -> Vector {
    return velocities[slot];
}

fn set_acceleration(slot: u32, acceleration: Vector) {
    velocities[slot] = acceleration;
}
