// The exact position and velocity of each chosen boid.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::base::types::NONE;
import package::base::vector::widen;
import package::packed::chosen::place_of;
import package::supplied::columns::{positions, velocities};

// A position and then a velocity for each.
var<storage, read_write> gathered: array<vec3f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn follow(thread: Thread) {
    let slot = thread_index(thread);
    if slot < world.count && place_of(slot) != NONE {
        gathered[2u * place_of(slot)] = widen(positions[slot]);
        gathered[2u * place_of(slot) + 1u] = widen(velocities[slot]);
    }
}
