// Works out afresh in each step who holds each place. So the dead give theirs up, and a checkpoint needs only the boids.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::slots::end_slot;
import package::base::types::NONE;
import package::perch::places::{cube_side, first_in, is_place_of, next_after, place_at};
import package::perch::plan::{Plan, SITTING, plan_of};
import package::supplied::columns::{positions, rows};
import package::supplied::parameters::parameters;

// By place, the strongest claim to it, or 0.
var<storage, read_write> claims: array<atomic<u32>>;

// The one that has got furthest wins, and of equals the lowest row.
fn claim_of(plan: Plan, row: u32) -> u32 {
    return (plan.stage << 28u) | (~row & 0x0fffffffu);
}

// A boid that sits where a file has put it keeps others from the places round it.
fn crowd_out(position: vec3f) {
    let low = vec3i(floor(position / cube_side() - 0.5));
    for (var corner = 0u; corner < 8u; corner++) {
        let cube = low + vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        for (var place = first_in(cube); place != 0u; place = next_after(place)) {
            if distance(place_at(place).point, position) < 0.5 * cube_side() {
                atomicMax(&claims[place], NONE);
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn clear_claims(thread: Thread) {
    if thread_index(thread) < parameters.part.end {
        atomicStore(&claims[thread_index(thread)], 0u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn claim_places(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let plan = plan_of(rows[slot]);
    if is_place_of(parameters.part.level, plan.place) {
        atomicMax(&claims[plan.place], claim_of(plan, rows[slot]));
    } else if plan.stage == SITTING {
        crowd_out(positions[slot]);
    }
}
