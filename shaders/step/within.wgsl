// Finds the boids within a radius. A thread searches for two boids in adjacent slots. They are nearly always close
// together, so they share the walk and the reading of each candidate, which is most of the cost.
//
// SOUGHT: a bit for each species to look for. The pass supplies the type `Sums` and these functions:
//   radius_for(species)
//   visit(boid, candidate, &sums), for each candidate
//   conclude(boid, sums, stride), once; each candidate stood for `stride` of them

@group(0) @binding(10) var<uniform> part: Part;

struct Found {
    one: Sums,
    other: Sums,
    stride: u32,
}

fn candidate(boid: Boid, slot: u32, offset: Vector, velocity: Vector, radius: f32) -> Candidate {
    let distance_squared = select(dot(offset, offset), NOWHERE, slot == boid.slot);
    return Candidate(slot, offset, velocity, distance_squared, distance_squared < radius * radius);
}

// The search is exact until it overruns the budget. From there on it only counts, and then it starts again and
// visits every nth candidate, which favours no direction.
fn search_jointly(one: Boid, other: Boid) -> Found {
    let chart = chart_round(one.position);
    let ones_place = charted(chart, one.position);
    let others_place = charted(chart, other.position);
    var ones = Sums();
    var others = Sums();
    var stride = 1u;
    var allowance = select(world.budget, NONE, world.budget == 0u);
    var next = 0u;
    loop {
        var candidates = 0u;
        for (var left = SOUGHT; left != 0u; left &= left - 1u) {
            let grid = world.grids[firstTrailingBit(left)];
            let radius = radius_for(firstTrailingBit(left));
            var walk = begin_joint_walk(grid, one.position, other.position, radius);
            while has_rows(walk) {
                let batch = next_batch(grid, &walk);
                candidates += batch.count;
                let count = select(0u, batch.count, candidates <= allowance);
                for (; next < count; next += stride) {
                    let slot = slot_in(batch, next);
                    let position = charted(chart, old_positions[slot]);
                    let velocity = old_velocities[slot];
                    visit(one, candidate(one, slot, position - ones_place, velocity, radius), &ones);
                    visit(other, candidate(other, slot, position - others_place, velocity, radius), &others);
                }
                next -= count;
            }
        }
        if candidates <= allowance {
            count_candidates(2u * (candidates / stride));
            break;
        }
        ones = Sums();
        others = Sums();
        stride = (candidates - 1u) / allowance + 1u;
        allowance = NONE;
        // Adjacent slots share a sample, and so their reads of memory.
        next = random_bits(step.random_key, FOR_SAMPLING, one.slot / 32u, 0u).x % stride;
    }
    return Found(ones, others, stride);
}

// Whether two boids this far apart may search jointly. A sample is shared only by two so close that it is fair to both.
fn can_share(gap: Vector, is_sampled: bool) -> bool {
    var can = true;
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        let radius = radius_for(firstTrailingBit(left));
        let worthwhile = 3.0 * max(radius, world.grids[firstTrailingBit(left)].cell_size.y);
        can &= largest(gap) <= select(worthwhile, 0.5 * radius, is_sampled) && chart_holds(gap, radius);
    }
    return can;
}

fn search_within(thread: Thread) {
    let first = part.first + 2u * thread_index(thread);
    if first >= part.end {
        return;
    }
    let last = min(first + 1u, part.end - 1u);
    var one = boid_at(first);
    var other = boid_at(last);
    let gap = abs(other.position - one.position);
    if !can_share(gap, false) {
        other = one;
    }
    loop {
        let found = search_jointly(one, other);
        let is_pair = one.slot != other.slot;
        if is_pair && found.stride > 1u && !can_share(gap, true) {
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
    notice_cut_loops();
}
