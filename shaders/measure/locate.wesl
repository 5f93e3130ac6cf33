// The position and velocity of the boid with one id.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::id_of;
import package::base::vector::widen;
import package::supplied::columns::{positions, rows, velocities};

var<uniform> wanted: u32;
// Their fourth numbers are 1 once it is found.
var<storage, read_write> located: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn locate(thread: Thread) {
    let slot = thread_index(thread);
    if is_living(slot) && id_of(rows[slot]).x == wanted {
        located[0] = vec4f(widen(positions[slot]), 1.0);
        located[1] = vec4f(widen(velocities[slot]), 1.0);
    }
}
