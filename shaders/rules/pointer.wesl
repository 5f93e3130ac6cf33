// The push of a mouse or a finger, from a point or from a line. Its pass runs only in the steps that have one.
//
// FORCE: its place in the report.

import constants::FORCE;
import package::base::counters::report_force;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::space::world;
import package::base::vector::Vector;
import package::step::acceleration::set_acceleration;
import package::step::boid::{Boid, boid_at};
import package::step::pointer::offset_to_pointer;
import package::step::push::push;
import package::supplied::parameters::{parameters, pointer_factor};

fn force(boid: Boid) -> Vector {
    let offset = offset_to_pointer(boid.position);
    if dot(offset, offset) >= world.step.pointer_radius * world.step.pointer_radius {
        return Vector();
    }
    let weight = world.step.pointer_weight * pointer_factor(boid.id);
    return weight * push(world.step.pointer_falloff, offset, world.step.pointer_radius);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pointer(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot < end_slot() {
        let boid = boid_at(slot);
        let pushed = force(boid);
        set_acceleration(slot, pushed);
        if boid.is_inspected {
            report_force(FORCE, pushed);
        }
    }
}
