// A thread for each worm: it hides, is eaten by the lowest id that claims it, or stays.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::log::{WORM_EATEN, WORM_HID, log_event};
import package::base::space::world;
import package::base::counters::{step, counters};
import package::base::types::NONE;
import package::step::worms::{memories, worms};

@compute @workgroup_size(WORKGROUP_SIZE)
fn settle_worms(thread: Thread) {
    let index = thread_index(thread);
    let worm = &worms[(step.first_hiding + index) & world.worm_mask];
    if index >= step.worm_end - step.first_hiding || (*worm).eaten != 0u {
        return;
    }
    let eater = atomicLoad(&(*worm).eater);
    if index < step.first_live - step.first_hiding {
        log_event(WORM_HID, 0u, (*worm).id);
    } else if eater != NONE {
        (*worm).eaten = 1u;
        atomicAdd(&memories[eater].fed, 1u);
        if atomicAdd(&counters.worms_eaten[0], 1u) == NONE {
            atomicAdd(&counters.worms_eaten[1], 1u);
        }
        log_event(WORM_EATEN, eater, (*worm).id);
    }
}
