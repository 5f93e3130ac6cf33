// Takes a boid's wings through the step that it has just made. Times here are seconds of playing.
//
// PERCHES: its species does.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::level::{UP, right_of};
import package::base::slots::end_slot;
import package::base::space::unit;
import package::base::wings::{BEATS_A_CYCLE, FLARED, FOLDED, TUCKED, Wings, set_wings, tempo_of, wings_of};
@if(PERCHES) import package::perch::plan::{FLARING, LEAVING, SITTING, plan_of};
import package::supplied::columns::{old_velocities, rows, velocities};
import package::supplied::parameters::parameters;

// The times in which effort and lean follow the motion.
const LAGS = vec2f(0.3, 0.12);
// A posture changes by 1 in this time, or at a take-off in a third of it.
const POSTURE_TIME = 0.22;

@compute @workgroup_size(WORKGROUP_SIZE)
fn beat(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let row = rows[slot];
    let old = wings_of(row);
    let seconds = 1.0 / parameters.steps_per_second;
    let heading = unit(velocities[slot]);

    // Speeding up, climbing and turning are work.
    let turn = (heading - unit(old_velocities[slot])) / seconds;
    let gain = (1.0 - length(old_velocities[slot]) / max(length(velocities[slot]), 1e-18)) / seconds;
    let work = 0.45 + clamp(gain, -1.0, 1.0) + 1.5 * dot(heading, UP) + 0.15 * length(turn);
    var manner = vec2f(saturate(work), clamp(0.4 * dot(turn, right_of(heading)), -1.0, 1.0));
    var posture = parameters.glides * TUCKED * smoothstep(0.35, 0.7, -dot(heading, UP));
    @if(PERCHES) {
        let stage = plan_of(row).stage;
        if stage >= FLARING {
            manner = vec2f(1.0, 0.0);
            posture = select(select(FLARED, FOLDED, stage == SITTING), 0.0, stage == LEAVING);
        }
    }
    manner = mix(manner, vec2f(old.effort, old.lean), exp(-seconds / LAGS));
    let most = seconds / POSTURE_TIME;
    posture = clamp(posture, old.posture - select(most, 3.0 * most, old.posture > 0.0), old.posture + most);

    let beats = old.cycle + parameters.beats_per_second * tempo_of(row, manner.x) * seconds;
    let cycle = fract(beats / BEATS_A_CYCLE);
    // A bird beats in a burst once in each cycle. The less it has to do, the longer it glides.
    let burst = smoothstep(0.62, 0.8, manner.x + 0.7 * abs(2.0 * cycle - 1.0));
    let amplitude = max(mix(1.0, burst, parameters.glides), saturate(2.0 * posture));
    set_wings(row, Wings(cycle * BEATS_A_CYCLE, manner.x, amplitude, manner.y, posture));
}
