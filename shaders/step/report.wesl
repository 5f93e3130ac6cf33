// Completes the report on the inspected boid, once it has moved. The passes of the rules have put in only what they
// alone know: the forces, and some kinds of neighbours. It runs only while a boid is inspected.

import constants::ATTRIBUTES;
import package::base::attributes::attribute_of;
import package::base::counters::counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::ensemble::seat;
import package::base::enter::enter_world;
import package::base::identity::id_of;
import package::base::slots::end_slot;
import package::base::space::world;
import package::base::vector::widen;
import package::supplied::columns::{fed_of, old_positions, old_velocities, positions, rows, senses, velocities};
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn report(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() || id_of(rows[slot]).x != world.step.inspected {
        return;
    }
    let own = &counters[seat.world].report;
    (*own).id = world.step.inspected;
    (*own).row = rows[slot];
    (*own).fed = fed_of(rows[slot]);
    for (var index = 0u; index < ATTRIBUTES; index++) {
        (*own).attributes[index / 4u][index % 4u] = attribute_of(index, rows[slot]);
    }
    (*own).species = parameters.part.level;
    (*own).position = widen(old_positions[slot]);
    (*own).velocity = widen(old_velocities[slot]);
    (*own).new_position = widen(positions[slot]);
    (*own).new_velocity = widen(velocities[slot]);
    (*own).senses = senses[slot];
    if parameters.nearest == 0u {
        (*own).farthest = parameters.vision_radius * parameters.vision_radius;
    }
    (*own).lists_neighbours = parameters.lists_neighbours;
    (*own).is_filled = 1u;
}
