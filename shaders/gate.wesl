// Lets a step go on, or stops it. Its dispatches are indirect, and once the step has stalled this gives them no
// workgroups. So the flock stays just as it was at the stall, however many steps the host has queued behind it.
//
// TURNOVER: a step also stalls, before it begins, if its births might not fit. A pass over a species gets only the
// workgroups that the living need.

import package::base::counters::counters;
import package::base::dispatch::{WORKGROUP_SIZE, WORKGROUPS_PER_ROW, Thread};
import package::base::space::world;
import package::base::types::{MOST_SPECIES, NONE};

// A pass's dispatch, as the host wants it.
struct Wanted {
    workgroups: vec3u,
    // The species whose boids it works on, or NONE.
    species: u32,
    boids_per_workgroup: u32,
    // It needs threads for so many besides the living.
    more_boids: u32,
}

struct Limits {
    // For each species, the most that may be alive as a step begins.
    most_living: array<vec4u, 2>,
    // The fullest cell that the sort may go on with, and the place of the pass that waits for it.
    fullest_cell: u32,
    place: u32,
}

var<storage> wanted: array<Wanted>;
// The workgroups of each pass along x, y and z.
var<storage, read_write> granted: array<u32>;
var<storage> fullest_cell: u32;
var<uniform> limits: Limits;

fn workgroups_for(call: Wanted) -> vec3u {
    var workgroups = call.workgroups;
    @if(TURNOVER) if call.species != NONE {
        let boids = world.headcounts.species[call.species].living + call.more_boids;
        let needed = (boids + call.boids_per_workgroup - 1u) / call.boids_per_workgroup;
        workgroups = min(workgroups, vec3u(needed, (needed + WORKGROUPS_PER_ROW - 1u) / WORKGROUPS_PER_ROW, 1u));
    }
    return workgroups;
}

fn grant(lane: u32, is_open: bool) {
    for (var place = lane; place < min(arrayLength(&wanted), arrayLength(&granted) / 3u); place += WORKGROUP_SIZE) {
        let workgroups = select(vec3u(), workgroups_for(wanted[place]), is_open);
        granted[3u * place] = workgroups.x;
        granted[3u * place + 1u] = workgroups.y;
        granted[3u * place + 2u] = workgroups.z;
    }
}

fn has_room() -> bool {
    var has = true;
    @if(TURNOVER) for (var species = 0u; species < MOST_SPECIES; species++) {
        has &= world.headcounts.species[species].living <= limits.most_living[species / 4u][species % 4u];
    }
    return has;
}

// Ahead of a step, and after each rationed search. It also fills the pool for the next.
@compute @workgroup_size(WORKGROUP_SIZE)
fn gate(thread: Thread) {
    let was_open = atomicLoad(&counters[0].rationing.stalled) == 0u;
    grant(thread.lane.x, was_open && has_room());
    if thread.lane.x == 0u {
        atomicStore(&counters[0].rationing.drawn, 0u);
        @if(TURNOVER) if was_open && !has_room() {
            atomicStore(&counters[0].rationing.stalled, NONE);
            counters[0].rationing.step = world.step.number.x;
        }
    }
}

// Ahead of the passes that order each cell, whose work grows with the fullest.
@compute @workgroup_size(WORKGROUP_SIZE)
fn gate_sort(thread: Thread) {
    let was_open = atomicLoad(&counters[0].rationing.stalled) == 0u;
    grant(thread.lane.x, was_open && fullest_cell <= limits.fullest_cell);
    if thread.lane.x == 0u && was_open {
        counters[0].rationing.fullest_cell = fullest_cell;
        if fullest_cell > limits.fullest_cell {
            atomicStore(&counters[0].rationing.stalled, limits.place + 1u);
        }
    }
}
