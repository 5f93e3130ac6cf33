// Counts how often each boid has wrapped round the world. It runs after every step, since it needs the old positions.
//
// TURNOVER: a child starts in the lap that puts it nearest to where its parent was.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::birth_time_of;
import package::base::space::{world, world_size, wrapping_axes};
import package::base::types::NONE;
import package::base::vector::{Vector, narrow, widen};
import package::supplied::columns::{old_positions, positions, rows, velocities};
import package::turnover::agenda::agenda;
import package::turnover::lists::{lists, place_of_parent_row};

// By row. With TURNOVER the fourth number has a byte for how far across the world the boid is on each axis.
var<storage, read_write> laps: array<vec4i>;
// A copy from before the step, in which a parent's row may go to a child.
var<storage> old_laps: array<vec4i>;

fn whole_laps(shares: Vector) -> vec3i {
    return vec3i(widen(select(Vector(), round(shares), wrapping_axes())));
}

fn laps_at_birth(slot: u32) -> vec3i {
    let row = lists[place_of_parent_row(slot)];
    if row == NONE {
        return vec3i();
    }
    let across = narrow(unpack4x8unorm(bitcast<u32>(old_laps[row].w)).xyz);
    return old_laps[row].xyz + whole_laps(across - positions[slot] / world_size());
}

fn keep(slot: u32, counted: vec3i) {
    let across = pack4x8unorm(vec4f(widen(positions[slot] / world_size()), 0.0));
    laps[rows[slot]] = vec4i(counted, bitcast<i32>(across));
}

// Before the first step.
@compute @workgroup_size(WORKGROUP_SIZE)
fn begin_laps(thread: Thread) {
    if is_living(thread_index(thread)) {
        keep(thread_index(thread), laps[rows[thread_index(thread)]].xyz);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_laps(thread: Thread) {
    let slot = thread_index(thread);
    if !is_living(slot) {
        return;
    }
    // The velocity tells a step that is longer than half the world from a short one backwards.
    let unwrapped = old_positions[slot] + world.dt * velocities[slot];
    var counted = laps[rows[slot]].xyz + whole_laps((unwrapped - positions[slot]) / world_size());
    @if(TURNOVER) if all(birth_time_of(rows[slot]) == agenda.time_after) {
        counted = laps_at_birth(slot);
    }
    keep(slot, counted);
}
