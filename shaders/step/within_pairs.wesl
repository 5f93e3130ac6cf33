// within.wesl for a driver that runs on the CPU, where registers are no limit but every read of memory and every turn
// of a loop is costly. A thread searches for two boids in adjacent slots. They are nearly always close together, so
// they share the walk and the reading of each candidate.

import constants::SOUGHT;
import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::{is_refused, may_look, rationed_thread, tally};
import package::base::vector::{Vector, largest};
import package::grid::segments::grid_of_species;
import package::grid::walk::{begin_joint_walk, has_rows};
import package::step::boid::{Boid, boid_at, candidate};
import package::step::rows::{Batch, next_batch, slot_in};
import package::step::sample::{Sample, allowance, everyone, sample_of};
import package::step::senses::may_conclude;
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

// Visits a batch's candidates for both boids. Returns the index at which to start in the next batch.
fn visit_batch(
    pair: Pair,
    batch: Batch,
    radius: f32,
    sample: Sample,
    ones: ptr<function, Sums>,
    others: ptr<function, Sums>,
) -> u32 {
    var next = sample.next;
    // The test is at the end, since some drivers run a loop's body once more after its last lane has left.
    if next < batch.count {
        loop {
            let slot = slot_in(batch, next);
            let place = unwrapped(pair.unwrapping, old_positions[slot]);
            let velocity = old_velocities[slot];
            visit(pair.one.boid, candidate(pair.one.boid, slot, place - pair.one.place, velocity, radius), ones);
            visit(
                pair.other.boid,
                candidate(pair.other.boid, slot, place - pair.other.place, velocity, radius),
                others,
            );
            next += sample.stride;
            if next >= batch.count {
                break;
            }
        }
    }
    return next - batch.count;
}

fn search_jointly(pair: Pair) -> Found {
    var ones = Sums();
    var others = Sums();
    var sample = everyone();
    loop {
        var candidates = 0u;
        for (var left = SOUGHT; left != 0u; left &= left - 1u) {
            let grid = grid_of_species(firstTrailingBit(left));
            let radius = radius_for(firstTrailingBit(left));
            var walk = begin_joint_walk(grid, pair.one.boid.position, pair.other.boid.position, radius);
            while has_rows(walk) {
                var batch = next_batch(grid, &walk);
                candidates += batch.count;
                batch.count = select(0u, batch.count, candidates <= allowance(sample));
                batch.count = select(0u, batch.count, may_look(candidates, 2u * batch.count, sample.stride));
                sample.next = visit_batch(pair, batch, radius, sample, &ones, &others);
            }
        }
        if is_refused || candidates <= allowance(sample) {
            tally(pair.one.boid.slot / 2u, 2u * (candidates / sample.stride));
            break;
        }
        ones = Sums();
        others = Sums();
        sample = sample_of(candidates, pair.one.boid.slot);
    }
    return Found(ones, others, sample.stride);
}

// Whether two boids this far apart may search jointly. A sample is shared only by two so close that it is fair to both.
fn can_pair(gap: Vector, is_sampled: bool) -> bool {
    var can = true;
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        let radius = radius_for(firstTrailingBit(left));
        let worthwhile = 3.0 * max(radius, grid_of_species(firstTrailingBit(left)).cell_size.y);
        can &= largest(gap) <= select(worthwhile, 0.5 * radius, is_sampled) && unwrapping_holds(gap, radius);
    }
    return can;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn search(thread: Thread) {
    enter_world(thread);
    let first = parameters.part.first + 2u * rationed_thread(thread);
    if first >= parameters.part.end {
        return;
    }
    let last = min(first + 1u, parameters.part.end - 1u);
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
        if may_conclude(one.slot) {
            conclude(one, found.one, found.stride);
        }
        if is_pair && may_conclude(other.slot) {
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
