// Few of a species are born or die in one step. So these passes have a thread for several boids, and each takes every so
// many of the cases.

import package::supplied::parameters::parameters;
import package::turnover::agenda::{Reckoning, reckonings};

const BOIDS_PER_THREAD = 16u;

fn own_reckoning() -> Reckoning {
    return reckonings[parameters.part.level];
}

// There are at least so many threads, and any others have nothing to do.
fn crew_size() -> u32 {
    let boids = own_reckoning().living + own_reckoning().candidates - own_reckoning().parents;
    return (boids + BOIDS_PER_THREAD - 1u) / BOIDS_PER_THREAD;
}

fn first_case(thread: u32, cases: u32) -> u32 {
    return select(cases, thread, thread < crew_size());
}
