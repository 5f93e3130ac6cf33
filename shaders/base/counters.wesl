// Counters, faults and the inspector's report.

import package::base::ensemble::seat;
import package::base::space::world;
import package::base::types::{MOST_FORCES, MOST_SPECIES, NONE, Counters};
import package::base::vector::{DIMENSIONS, Vector};

// For each world.
var<storage, read_write> counters: array<Counters>;

fn reset_step_counters() {
    atomicStore(&counters[seat.world].sampled, 0u);
    for (var species = 0u; species < MOST_SPECIES; species++) {
        atomicStore(&counters[seat.world].deferred[species], 0u);
    }
    counters[seat.world].rationing.step = world.step.number.x;
    if world.step.inspected != NONE {
        counters[seat.world].report.is_filled = 0u;
        for (var place = 0u; place < MOST_FORCES; place++) {
            counters[seat.world].report.forces[place] = vec4f();
        }
    }
}

// For the inspected boid. `place` is the force's index in `Force::all`.
fn report_force(place: u32, force: Vector) {
    for (var axis = 0u; axis < DIMENSIONS; axis++) {
        counters[seat.world].report.forces[place][axis] = force[axis];
    }
}

// Older lavapipe drivers exit all of a shader's loops after 65,535 iterations in total. If that has happened, this loop
// exits early too, and sets a flag. Its length comes from a uniform so that no compiler can remove it.
fn detect_truncated_loops() {
    var turns = 1u;
    while turns <= min(world.count, 1u) * 7u {
        turns = turns * 2u + 1u;
    }
    if turns <= min(world.count, 1u) * 7u {
        atomicStore(&counters[seat.world].loop_was_cut, 1u);
    }
}
