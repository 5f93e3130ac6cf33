// A thread for each worm: it hides, is eaten by the lowest row that claims it, or stays.

import package::base::counters::counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::ensemble::seat;
import package::base::enter::enter_world;
import package::base::identity::id_of;
import package::base::log::{WORM_EATEN, WORM_HID, log_event};
import package::base::space::world;
import package::base::types::NONE;
import package::step::meals::feed;
import package::step::worms::{place_in_ring, worms};

@compute @workgroup_size(WORKGROUP_SIZE)
fn settle_worms(thread: Thread) {
    enter_world(thread);
    let index = thread_index(thread);
    let worm = &worms[place_in_ring(world.step.first_hiding + index)];
    if index >= world.step.worm_end - world.step.first_hiding || (*worm).eaten != 0u {
        return;
    }
    let eater = atomicLoad(&(*worm).eater);
    if index < world.step.first_live - world.step.first_hiding {
        log_event(WORM_HID, vec2u(), (*worm).id);
    } else if eater != NONE {
        (*worm).eaten = 1u;
        feed(eater);
        if atomicAdd(&counters[seat.world].worms_eaten[0], 1u) == NONE {
            atomicAdd(&counters[seat.world].worms_eaten[1], 1u);
        }
        log_event(WORM_EATEN, id_of(eater), (*worm).id);
    }
}
