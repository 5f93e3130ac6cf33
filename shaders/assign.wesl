// Gives some boids new positions, velocities or values of an attribute. Only the GPU knows their slots, so each slot
// looks for its id among theirs.

import package::base::attributes::set_attribute;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::id_of;
import package::base::vector::{DIMENSIONS, Vector, narrow};
import package::supplied::columns::rows;
import package::supplied::columns_mut::{positions, velocities};

// Ids that follow one another, as their values do.
struct IdRun {
    first_id: vec2u,
    length: u32,
    first_value: u32,
}

const TO_POSITIONS = 0u;
const TO_VELOCITIES = 1u;
const TO_FIRST_ATTRIBUTE = 2u;

struct Assignment {
    runs: u32,
    column: u32,
}

var<uniform> assignment: Assignment;
// By rising id.
var<storage> id_runs: array<IdRun>;
var<storage> assigned: array<f32>;

fn is_before(one: vec2u, other: vec2u) -> bool {
    return one.y < other.y || (one.y == other.y && one.x < other.x);
}

fn vector_at(place: u32) -> Vector {
    let first = DIMENSIONS * place;
    return narrow(vec3f(assigned[first], assigned[first + 1u], assigned[first + DIMENSIONS - 1u]));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn assign(thread: Thread) {
    let slot = thread_index(thread);
    if !is_living(slot) {
        return;
    }
    let id = id_of(rows[slot]);
    var last = 0u;
    for (var span = assignment.runs; span > 1u; span -= span / 2u) {
        last += select(span / 2u, 0u, is_before(id, id_runs[last + span / 2u].first_id));
    }
    let run = id_runs[last];
    let within = id.x - run.first_id.x;
    if id.y != run.first_id.y + u32(id.x < run.first_id.x) || within >= run.length {
        return;
    }
    if assignment.column == TO_POSITIONS {
        positions[slot] = vector_at(run.first_value + within);
    } else if assignment.column == TO_VELOCITIES {
        velocities[slot] = vector_at(run.first_value + within);
    } else {
        set_attribute(assignment.column - TO_FIRST_ATTRIBUTE, rows[slot], assigned[run.first_value + within]);
    }
}
