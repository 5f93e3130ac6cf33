// Keeps a dispatch within the work that the host has allowed it. src/simulation/submit explains the whole scheme.
//
// Each thread of a search may look at some candidates for free. For any more it draws on a pool that the dispatch
// shares. If the pool runs dry the step stalls, and the host runs the pass again with more room.
//
// A search by radius leaves all this to step/survey.wesl. One for the nearest draws as it goes, and marks its boid as
// unfinished if it is refused. In the retry every thread searches, and only those boids are concluded. The others'
// threads can't leave early, since lavapipe may crash in a loop that the first of its lanes never entered.

import package::base::counters::counters;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, group_index};
import package::supplied::parameters::parameters;

// A full pool. It is far below 2³², so that the draws of many threads at once can't wrap round.
const POOL = 0x04000000u;

// The pool has refused this thread, and will go on doing so.
var<private> is_refused: bool;

// Portions take the workgroups in turn. A crowd is in adjacent slots, so that spreads it evenly over them.
fn rationed_group(thread: Thread) -> u32 {
    return group_index(thread) * parameters.ration.portions + parameters.ration.portion;
}

fn rationed_thread(thread: Thread) -> u32 {
    return rationed_group(thread) * WORKGROUP_SIZE + thread.lane.x;
}

// Whether the pass has run before in this step, and stalled.
fn is_retry() -> bool {
    return parameters.ration.is_retry != 0u;
}

fn draw_from_pool(candidates: f32) -> bool {
    let cost = u32(min(ceil(candidates * parameters.ration.price), f32(2u * POOL)));
    is_refused = true;
    if atomicLoad(&counters[0].rationing.stalled) == 0u {
        is_refused = atomicAdd(&counters[0].rationing.drawn, cost) + cost > POOL;
    }
    if is_refused {
        atomicStore(&counters[0].rationing.stalled, parameters.ration.place + 1u);
    }
    return !is_refused;
}

// Whether a thread may look at every `stride`th of `more` candidates, with which it has come to `so_far`.
fn may_look(so_far: u32, more: u32, stride: u32) -> bool {
    return so_far <= parameters.ration.free || draw_from_pool(f32(more) / f32(stride));
}

// Tells the host how many candidates a thread has looked at. In a large pass only some threads do, chosen by `thread`.
fn tally(thread: u32, candidates: u32) {
    if (thread & parameters.ration.tally_mask) == 0u && !is_refused {
        let word = 2u * parameters.ration.tally;
        if atomicAdd(&counters[0].rationing.tallies[word], candidates) > ~candidates {
            atomicAdd(&counters[0].rationing.tallies[word + 1u], 1u);
        }
    }
}
