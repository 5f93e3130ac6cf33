// Works out the whole acceleration of a species with a rule that reshapes it.

import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::step::acceleration::{acceleration_at, set_acceleration};
import package::step::boid::boid_at;
import package::supplied::motion_rules::{add_forces, reshaped};
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot < end_slot() {
        let boid = boid_at(slot);
        set_acceleration(slot, reshaped(boid, add_forces(boid, acceleration_at(slot))));
    }
}
