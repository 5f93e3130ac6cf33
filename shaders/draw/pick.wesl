// Finds the boid that is drawn nearest to a pixel: first its distance, then the lowest id at that distance.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::id_of;
import package::draw::flock::position_of;
import package::draw::scene::{nearest_depth, project, scene};
import package::supplied::columns::{rows, velocities};

var<uniform> clicked: vec2f;
// The distance and the id, bitwise inverted so that `atomicMax` finds the least and zero means nothing found.
var<storage, read_write> picked: array<atomic<u32>, 2>;

// In points.
const PICK_RADIUS = 48.0;

fn closeness(slot: u32) -> u32 {
    if !is_living(slot) {
        return 0u;
    }
    let at = project(position_of(slot, velocities[slot]));
    let distance = length(at.xy - clicked) / scene.point;
    return select(0u, ~u32(16.0 * min(distance, PICK_RADIUS)), at.z > nearest_depth() && distance < PICK_RADIUS);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pick_distance(thread: Thread) {
    let own = closeness(thread_index(thread));
    if own > 0u {
        atomicMax(&picked[0], own);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pick_id(thread: Thread) {
    let own = closeness(thread_index(thread));
    if own > 0u && own == atomicLoad(&picked[0]) {
        atomicMax(&picked[1], ~id_of(rows[thread_index(thread)]).x);
    }
}
