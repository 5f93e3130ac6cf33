// Moves the boids of a species whose search for neighbours can't do that itself.

import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::step::acceleration::acceleration_at;
import package::step::boid::boid_at;
import package::step::motion::advance_boid;
import package::supplied::parameters::parameters;

@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot < end_slot() {
        advance_boid(boid_at(slot), acceleration_at(slot));
        @if(HAS_OBSTACLES) detect_truncated_loops();
    }
}
