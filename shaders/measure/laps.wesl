// Counts how often each boid has wrapped round the world. It runs after every step, since it needs the old positions.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::birth_time_of;
import package::base::space::{world, world_size, wrapping_axes};
import package::base::vector::{Vector, widen};
import package::supplied::columns::{old_positions, positions, rows, velocities};
import package::turnover::agenda::agenda;

// By row.
var<storage, read_write> laps: array<vec4i>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_laps(thread: Thread) {
    let slot = thread_index(thread);
    if is_living(slot) {
        // The velocity tells a step that is longer than half the world from a short one backwards.
        let unwrapped = old_positions[slot] + world.dt * velocities[slot];
        let crossed = select(Vector(), round((unwrapped - positions[slot]) / world_size()), wrapping_axes());
        laps[rows[slot]] += vec4i(vec4f(widen(crossed), 0.0));
        @if(TURNOVER) if all(birth_time_of(rows[slot]) == agenda.time_after) {
            laps[rows[slot]] = vec4i();
        }
    }
}
