// Finds the boids within a radius. The pass supplies the type `Sums` and the function
// `visit(boid, candidate, &sums)`.

struct Candidate {
    slot: u32,
    offset: Vector,
    distance_squared: f32,
    // It is another boid, and within the radius.
    is_near: bool,
}

struct Found {
    sums: Sums,
    // Each boid that was visited stands for this many.
    stride: u32,
}

// `species` has a bit for each. The search is exact until it overruns the budget. From there on it only counts,
// and then it starts again and visits every nth candidate, which favours no direction.
fn search_within(boid: Boid, species: u32, radius: f32) -> Found {
    var sums = Sums();
    var stride = 1u;
    var allowance = select(world.budget, NONE, world.budget == 0u);
    var next = 0u;
    loop {
        var candidates = 0u;
        for (var left = species; left != 0u; left &= left - 1u) {
            let grid = world.grids[firstTrailingBit(left)];
            var walk = begin_walk(grid, boid.position, radius);
            while has_rows(walk) {
                let span = next_span(grid, &walk);
                candidates += span.count;
                let count = select(0u, span.count, candidates <= allowance);
                for (; next < count; next += stride) {
                    let other = slot_in(span, next);
                    let offset = offset_to(boid.position, old_positions[other]);
                    let distance_squared = dot(offset, offset);
                    visit(boid, Candidate(other, offset, distance_squared, (distance_squared < radius * radius) & (other != boid.slot)), &sums);
                }
                next -= count;
            }
        }
        if candidates <= allowance {
            count_candidates(candidates / stride);
            break;
        }
        sums = Sums();
        stride = (candidates - 1u) / allowance + 1u;
        allowance = NONE;
        // Adjacent slots share a sample, and so their reads of memory.
        next = random_bits(step.random_key, FOR_SAMPLING, boid.slot / 32u, 0u).x % stride;
    }
    return Found(sums, stride);
}
