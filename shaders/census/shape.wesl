// The shape of a large flock. Two rounds find a pair of members that are nearly the farthest apart. A third sums the
// moments round their midpoint. Any pair that is farther apart lies far from that point too, so the few members that do
// are listed, and the CPU finds the diameter among them.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::base::space::{unit, world_size};
import package::base::vector::{Vector, largest, widen};
import package::census::findings::{OF_SHAPE, findings, record};
import package::census::largest::{Flock, is_large, largest_flock, list_at, offset_in, root_at, unwrapped};
import package::measure::exact::{Sum, add, power_above};
import package::measure::threads::{MOST_THREADS, first_slot, segment};
import package::measure::totals::{contribute, totals};
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::parameters::parameters;

// Places in its record of `totals`.
const HEADING = 0u;
const VELOCITY = 4u;
const PLACE = 8u;
const SQUARES = 12u;
const PRODUCTS = 16u;

// In a word of `farthest`, these low bits of the squared distance give way to the thread that found it.
const THREAD_BITS = MOST_THREADS - 1u;

// For each of the first two rounds, the slot that each thread has found.
var<storage, read_write> far_slots: array<u32>;

fn place_of(round: u32, thread: u32) -> u32 {
    return parameters.part.first / 8u + round * parameters.part.stride + thread;
}

fn found_in(round: u32) -> Vector {
    return old_positions[far_slots[place_of(round, atomicLoad(&findings[segment()].farthest[round]) & THREAD_BITS)]];
}

fn midpoint(flock: Flock) -> Vector {
    return 0.5 * (unwrapped(flock, found_in(0u)) + unwrapped(flock, found_in(1u)));
}

fn longest() -> f32 {
    return sqrt(bitcast<f32>(atomicLoad(&findings[segment()].longest)));
}

// The member that is farthest from any member, or in the second round from that one.
@compute @workgroup_size(WORKGROUP_SIZE)
fn find_farthest(thread: Thread) {
    enter_world(thread);
    let flock = largest_flock();
    if !is_large(flock) || thread_index(thread) >= parameters.part.stride {
        return;
    }
    let origin = select(old_positions[flock.root], found_in(0u), parameters.round > 0u);
    var farthest = 0.0;
    var far_slot = flock.root;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        let offset = offset_in(flock, origin, old_positions[slot]);
        let is_farther = (root_at(slot) == flock.root) & (dot(offset, offset) > farthest);
        farthest = select(farthest, dot(offset, offset), is_farther);
        far_slot = select(far_slot, slot, is_farther);
    }
    far_slots[place_of(parameters.round, thread_index(thread))] = far_slot;
    let bits = bitcast<u32>(farthest);
    atomicMax(&findings[segment()].farthest[parameters.round], (bits & ~THREAD_BITS) | thread_index(thread));
    atomicMax(&findings[segment()].longest, bits);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_moments(thread: Thread) {
    enter_world(thread);
    let flock = largest_flock();
    if !is_large(flock) {
        return;
    }
    let middle = midpoint(flock);
    let reach = max(1.5 * longest(), largest(select(Vector(), world_size(), flock.rings)));
    let length_scale = power_above(bitcast<u32>(reach));
    let speed_scale = power_above(atomicLoad(&findings[segment()].top_speed));
    var heading = Sum();
    var velocity = Sum();
    var place = Sum();
    var squares = Sum();
    var products = Sum();
    var farthest = 0.0;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        let is_member = root_at(slot) == flock.root;
        let own_velocity = select(Vector(), old_velocities[slot], is_member);
        let offset = select(Vector(), unwrapped(flock, old_positions[slot]) - middle, is_member);
        let scaled = vec4f(widen(offset / length_scale), 0.0);
        heading = add(heading, vec4f(widen(unit(own_velocity)), 0.0));
        let pace = own_velocity / speed_scale;
        velocity = add(velocity, vec4f(widen(pace), dot(pace, pace)));
        place = add(place, scaled);
        squares = add(squares, scaled * scaled);
        products = add(products, scaled * scaled.yzxw);
        farthest = max(farthest, dot(offset, offset));
    }
    contribute(record(OF_SHAPE), HEADING, heading);
    contribute(record(OF_SHAPE), VELOCITY, velocity);
    contribute(record(OF_SHAPE), PLACE, place);
    contribute(record(OF_SHAPE), SQUARES, squares);
    contribute(record(OF_SHAPE), PRODUCTS, products);
    atomicMax(&totals[record(OF_SHAPE)].farthest, bitcast<u32>(reach));
    atomicMax(&findings[segment()].farthest[2], bitcast<u32>(farthest));
}

// Round a ring, distances obey no such rule, so none is listed.
@compute @workgroup_size(WORKGROUP_SIZE)
fn list_outermost(thread: Thread) {
    enter_world(thread);
    let flock = largest_flock();
    if !is_large(flock) || any(flock.rings) {
        return;
    }
    let middle = midpoint(flock);
    let least = 0.9999 * longest() - sqrt(bitcast<f32>(atomicLoad(&findings[segment()].farthest[2])));
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        if (root_at(slot) == flock.root) & (distance(unwrapped(flock, old_positions[slot]), middle) >= least) {
            list_at(atomicAdd(&findings[segment()].outermost, 1u), slot);
        }
    }
}
