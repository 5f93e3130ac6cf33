// What the rules have decided about a boid in this step. It waits in the plane FATE for turnover/judge.wesl.

import constants::FATE;
import package::base::store::{scratch, set_scratch};

// The causes of death are in the order of `CauseOfDeath`.
const KILLED = 1u;
const CHOSE_TO_DIE = 2u;
const TOO_OLD = 4u;
const LEFT = 8u;
const DEATHS = 15u;
const HAS_BRED = 16u;
const CAUGHT = 32u;

fn fate_at(slot: u32) -> u32 {
    return scratch(FATE, slot);
}

fn add_to_fate(slot: u32, bits: u32) {
    set_scratch(FATE, slot, fate_at(slot) | bits);
}

fn clear_fate(slot: u32) {
    set_scratch(FATE, slot, 0u);
}
