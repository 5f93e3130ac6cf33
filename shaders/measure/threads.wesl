// A reduction's part is the slots of the species `part.level`. There are few threads, each with many boids, so that few
// contend for the totals.

import package::base::dispatch::{Thread, thread_index};
import package::base::ensemble::seat;
import package::base::slots::end_slot;
import package::supplied::parameters::parameters;

const MOST_THREADS = 16384u;

fn segment() -> u32 {
    return seat.first_segment + parameters.part.level;
}

// The first of this thread's slots. One that is beyond the stride has none.
fn first_slot(thread: Thread) -> u32 {
    let part = parameters.part;
    return select(end_slot(), part.first + thread_index(thread), thread_index(thread) < part.stride);
}
