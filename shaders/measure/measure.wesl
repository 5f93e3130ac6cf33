// Reduces the slots from `part.first` to `part.end`, the species `part.level`. Each pass needs the totals of the one
// before: the extent that scales the sums, then the sums and with them the centre, then the turning round it.

import package::base::circle::TAU;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::space::{HAS_SEAMS, offset_to, unit, world_size, wrapping_axes};
import package::base::types::{NEIGHBOUR_BITS, SAMPLED};
import package::base::vector::{Vector, largest, narrow, widen};
import package::measure::exact::{Sum, add, add_whole, power_above};
import package::measure::threads::{first_slot, segment};
import package::measure::totals::{contribute, total, totals};
import package::supplied::columns::{positions, senses, velocities};
import package::supplied::parameters::parameters;

// An offset from the centre below this fraction of the coordinates is rounding error, and has no direction.
const AT_CENTRE = 1e-6;

// Places in `Totals::low` and `Totals::high`, of four sums each.
const HEADING_AND_SPEED = 0u;
const NEIGHBOURS_AND_SAMPLED = 4u;
const TURNING = 8u;
// Along an axis that wraps, these are the cosines and sines of the places; otherwise the first is the places
// themselves.
const PLACE = 12u;
const SINE = 16u;

fn mean(place: u32) -> Vector {
    return narrow(total(segment(), place)) / f32(max(end_slot() - parameters.part.first, 1u));
}

fn length_scale() -> f32 {
    return power_above(atomicLoad(&totals[segment()].farthest));
}

fn centre() -> Vector {
    let plain = mean(PLACE) * length_scale();
    if !HAS_SEAMS {
        return plain;
    }
    // Evenly spread boids have no circular mean, and atan2 has no value for them.
    let sine = mean(SINE);
    let cosine = select(mean(PLACE), Vector(1.0), abs(mean(PLACE)) + abs(sine) < Vector(1e-12));
    // A GPU's atan2 may be imprecise, so one Newton step refines it.
    let rough = atan2(sine, cosine);
    let angle = rough + (sine * cos(rough) - cosine * sin(rough)) * inverseSqrt(sine * sine + cosine * cosine);
    return select(plain, (0.5 + angle / TAU) * world_size(), wrapping_axes());
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_extent(thread: Thread) {
    enter_world(thread);
    var top_speed = 0.0;
    var farthest = 0.0;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        top_speed = max(top_speed, length(velocities[slot]));
        farthest = max(farthest, largest(abs(positions[slot])));
    }
    if max(top_speed, farthest) > 0.0 {
        atomicMax(&totals[segment()].top_speed, bitcast<u32>(top_speed));
        atomicMax(&totals[segment()].farthest, bitcast<u32>(farthest));
    }
}

// In place of the two passes below, where only the mean speed is wanted.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_speed(thread: Thread) {
    enter_world(thread);
    let speed_scale = power_above(atomicLoad(&totals[segment()].top_speed));
    var speeds = Sum();
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        speeds = add(speeds, vec4f(0.0, 0.0, 0.0, length(velocities[slot]) / speed_scale));
    }
    contribute(segment(), HEADING_AND_SPEED, speeds);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_motion(thread: Thread) {
    enter_world(thread);
    let speed_scale = power_above(atomicLoad(&totals[segment()].top_speed));
    let scale = length_scale();
    var motion = Sum();
    var company = Sum();
    var place = Sum();
    var sine = Sum();
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        let velocity = velocities[slot];
        motion = add(motion, vec4f(widen(unit(velocity)), length(velocity) / speed_scale));
        company =
            add_whole(company, vec4i(i32(senses[slot] & NEIGHBOUR_BITS), i32((senses[slot] & SAMPLED) != 0u), 0, 0));
        let angle = TAU * (positions[slot] / world_size() - 0.5);
        place = add(place, vec4f(widen(select(positions[slot] / scale, cos(angle), wrapping_axes())), 0.0));
        if HAS_SEAMS {
            sine = add(sine, vec4f(widen(select(Vector(), sin(angle), wrapping_axes())), 0.0));
        }
    }
    contribute(segment(), HEADING_AND_SPEED, motion);
    contribute(segment(), NEIGHBOURS_AND_SAMPLED, company);
    contribute(segment(), PLACE, place);
    contribute(segment(), SINE, sine);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_turning(thread: Thread) {
    enter_world(thread);
    let middle = centre();
    let rounding = AT_CENTRE * largest(select(Vector(length_scale()), world_size(), wrapping_axes()));
    var turning = Sum();
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        let offset = offset_to(middle, positions[slot]);
        if largest(abs(offset)) > rounding {
            turning = add(turning, vec4f(cross(widen(unit(offset)), widen(unit(velocities[slot]))), 0.0));
        }
    }
    contribute(segment(), TURNING, turning);
}
