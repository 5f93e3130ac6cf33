// How far a boid has got with perching. It goes through these stages in order, and then starts again.
//
// The attribute `perched` has the last word, since a file or a rule may set it. A boid that has it set with no place
// stays where it is if that is on a perch, and is otherwise put on one.

import package::base::circle::TAU;
import package::base::memory::{PLACE, WAIT};
import package::base::store::{old_word, set_word, word_of};

const FLYING = 0u;
// It tries some places in each step, until one is free.
const LOOKING = 1u;
// Another may have chosen the same place in the same step. The next step settles that.
const CHOSEN = 2u;
// It makes for the gate, which is a little above the place. The other rules still have a say.
const HOMING = 3u;
// It slows down for the gate.
const FLARING = 4u;
// It goes straight from there to the surface.
const LANDING = 5u;
const SITTING = 6u;
const LEAVING = 7u;

// The word PLACE: alarm (1 bit) | stage (3) | facing (6) | place (22)
const PLACE_BITS = 22u;
const FACING_SHIFT = 22u;
const FACINGS = 64u;
const STAGE_SHIFT = 28u;
const ALARM = 0x80000000u;

struct Plan {
    stage: u32,
    // Places count from 1, and this is 0 if it has none.
    place: u32,
    facing: u32,
    // One that sits is about to flee, and one that leaves startles its neighbours.
    is_alarmed: bool,
    // While it flies or sits, the time that it has still to wait. On its way to a place, the time that it has lost.
    // Otherwise the time that it has been in its stage.
    wait: f32,
}

fn stage_in(word: u32) -> u32 {
    return (word >> STAGE_SHIFT) & 7u;
}

fn plan_of(row: u32) -> Plan {
    let word = word_of(PLACE, row);
    let facing = (word >> FACING_SHIFT) % FACINGS;
    return Plan(stage_in(word), word % (1u << PLACE_BITS), facing, word >= ALARM, bitcast<f32>(word_of(WAIT, row)));
}

fn set_plan(row: u32, plan: Plan) {
    let word = (plan.stage << STAGE_SHIFT) | (plan.facing << FACING_SHIFT) | plan.place;
    set_word(PLACE, row, word | select(0u, ALARM, plan.is_alarmed));
    set_word(WAIT, row, bitcast<u32>(plan.wait));
}

// Whether it sat when the step began. Then it looks for no neighbours, so a full roost is cheap.
fn is_resting(slot: u32) -> bool {
    return stage_in(old_word(PLACE, slot)) == SITTING;
}

fn direction_of_facing(facing: u32) -> vec3f {
    let angle = TAU * f32(facing) / f32(FACINGS);
    return vec3f(cos(angle), 0.0, sin(angle));
}

fn facing_along(direction: vec3f) -> u32 {
    return u32((atan2(direction.z, direction.x + 1e-30) / TAU + 1.0) * f32(FACINGS) + 0.5) % FACINGS;
}
