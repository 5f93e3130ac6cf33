// within.wesl for a driver that runs on the CPU, where registers are no limit but every read of memory and every turn
// of a loop is costly. A thread searches for two boids in adjacent slots. They are nearly always close together, so
// they share the walk and the reading of each candidate.

import constants::SOUGHT;
import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::base::vector::{Vector, largest};
import package::grid::segments::{grid_of_species, nth_species};
import package::grid::walk::{begin_joint_walk, has_spans};
@if(PERCHES) import package::perch::plan::is_resting;
import package::step::attempt::{Attempt, first_attempt, has_succeeded, next_attempt};
import package::step::boid::{Boid, Candidate, boid_at, candidate};
import package::step::rows::{Batch, next_batch, slot_in};
import package::step::sample::is_allowed;
import package::step::unwrap::{Unwrapping, unwrapping_holds, unwrapping_round, unwrapped};
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::parameters::parameters;
import package::supplied::visitor::{Sums, conclude, radius_for, visit};

// A searching boid, and its position in the pair's unwrapped coordinates.
struct Seeker {
    boid: Boid,
    place: Vector,
}

struct Pair {
    one: Seeker,
    other: Seeker,
    unwrapping: Unwrapping,
}

struct Found {
    one: Sums,
    other: Sums,
    stride: u32,
}

fn pair_of(one: Boid, other: Boid) -> Pair {
    let unwrapping = unwrapping_round(one.position);
    return Pair(
        Seeker(one, unwrapped(unwrapping, one.position)),
        Seeker(other, unwrapped(unwrapping, other.position)),
        unwrapping,
    );
}

fn visited(seeker: Seeker, given: Sums, other: Candidate, is_there: bool) -> Sums {
    var sums = given;
    var masked = other;
    masked.is_near &= is_there;
    visit(seeker.boid, masked, &sums);
    return sums;
}

// Visits one candidate for both boids. An index past the batch's end is nobody.
fn visit_at(
    pair: Pair,
    batch: Batch,
    index: u32,
    radius: f32,
    may_coincide: bool,
    attempt: ptr<function, Attempt>,
    found: ptr<function, Found>,
) {
    let slot = slot_in(batch, min(index, batch.count - 1u));
    let place = unwrapped(pair.unwrapping, old_positions[slot]);
    let velocity = old_velocities[slot];
    let one = candidate(pair.one.boid, slot, place - pair.one.place, velocity, radius, may_coincide);
    let other = candidate(pair.other.boid, slot, place - pair.other.place, velocity, radius, may_coincide);
    (*found).one = visited(pair.one, (*found).one, one, index < batch.count);
    (*found).other = visited(pair.other, (*found).other, other, index < batch.count);
    if !may_coincide {
        (*attempt).least = min((*attempt).least, min(one.distance_squared, other.distance_squared));
    }
}

fn visit_batch(
    pair: Pair,
    batch: Batch,
    radius: f32,
    may_coincide: bool,
    attempt: ptr<function, Attempt>,
    found: ptr<function, Found>,
) {
    let stride = (*attempt).sample.stride;
    var next = (*attempt).sample.next;
    // The test is at the end, since some drivers run a loop's body once more after its last lane has left.
    if next < batch.count {
        loop {
            visit_at(pair, batch, next, radius, may_coincide, attempt, found);
            next += stride;
            // A turn of the loop costs as much as half a visit, so the usual one makes two.
            if !may_coincide {
                visit_at(pair, batch, next, radius, may_coincide, attempt, found);
                next += select(0u, stride, next < batch.count);
            }
            if next >= batch.count {
                break;
            }
        }
    }
    @if(SAMPLES) {
        (*attempt).sample.next = next - batch.count;
    }
}

fn visit_all(pair: Pair, attempt: ptr<function, Attempt>) -> Found {
    var found = Found(Sums(), Sums(), (*attempt).sample.stride);
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let grid = grid_of_species(nth_species(SOUGHT, index));
        let radius = radius_for(nth_species(SOUGHT, index));
        var walk = begin_joint_walk(grid, pair.one.boid.position, pair.other.boid.position, radius);
        loop {
            let batch = next_batch(grid, &walk);
            (*attempt).candidates += batch.count;
            if is_allowed((*attempt).sample, (*attempt).candidates) {
                if (*attempt).minds_coincident {
                    visit_batch(pair, batch, radius, true, attempt, &found);
                } else {
                    visit_batch(pair, batch, radius, false, attempt, &found);
                }
            }
            if !has_spans(walk) {
                break;
            }
        }
    }
    return found;
}

fn search_jointly(pair: Pair) -> Found {
    var attempt = first_attempt();
    var found: Found;
    loop {
        found = visit_all(pair, &attempt);
        if has_succeeded(attempt) {
            break;
        }
        attempt = next_attempt(attempt, pair.one.boid.slot);
    }
    return found;
}

// Whether two boids this far apart may search jointly. A sample is shared only by two so close that it is fair to both.
fn can_pair(gap: Vector, is_sampled: bool) -> bool {
    var can = true;
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let radius = radius_for(nth_species(SOUGHT, index));
        let worthwhile = 3.0 * max(radius, grid_of_species(nth_species(SOUGHT, index)).cell_size.y);
        can &= largest(gap) <= select(worthwhile, 0.5 * radius, is_sampled) && unwrapping_holds(gap, radius);
    }
    return can;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn search(thread: Thread) {
    enter_world(thread);
    var first = parameters.part.first + 2u * rationed_thread(thread);
    if first >= end_slot() {
        return;
    }
    var last = min(first + 1u, end_slot() - 1u);
    @if(PERCHES) {
        let rests = vec2(is_resting(first), is_resting(last));
        for (var slot = first; slot <= last; slot++) {
            if select(rests.y, rests.x, slot == first) {
                conclude(boid_at(slot), Sums(), 1u);
            }
        }
        if all(rests) {
            return;
        }
        first += u32(rests.x);
        last -= u32(rests.y);
    }
    var one = boid_at(first);
    var other = boid_at(last);
    let gap = abs(other.position - one.position);
    if !can_pair(gap, false) {
        other = one;
    }
    loop {
        let found = search_jointly(pair_of(one, other));
        let is_pair = one.slot != other.slot;
        if is_pair && found.stride > 1u && !can_pair(gap, true) {
            other = one;
            continue;
        }
        conclude(one, found.one, found.stride);
        if is_pair {
            conclude(other, found.other, found.stride);
        }
        if other.slot == last {
            break;
        }
        one = boid_at(last);
        other = one;
    }
    detect_truncated_loops();
}
