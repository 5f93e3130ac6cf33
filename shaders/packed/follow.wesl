// The exact position and velocity of each chosen boid.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::id_of;
import package::base::types::NONE;
import package::base::vector::widen;
import package::packed::chosen::place_of;
import package::supplied::columns::{positions, rows, velocities};

struct Sighting {
    position: vec3f,
    id_low: u32,
    velocity: vec3f,
    // The complement, so that 0 means nobody.
    not_id_high: u32,
}

var<storage, read_write> gathered: array<Sighting>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn follow(thread: Thread) {
    let slot = thread_index(thread);
    if is_living(slot) && place_of(slot) != NONE {
        let id = id_of(rows[slot]);
        gathered[place_of(slot)] = Sighting(widen(positions[slot]), id.x, widen(velocities[slot]), ~id.y);
    }
}
