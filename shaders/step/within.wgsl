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

// Lanes differ far less in their sums over several rows than row by row, so one loop takes a batch of rows.
const BATCH_ROWS = select(5u, 9u, DIMENSIONS == 3u);

// Rows laid end to end: from its start on, a row's slots lie `shift` from their index.
struct Batch {
    starts: array<u32, BATCH_ROWS>,
    shifts: array<u32, BATCH_ROWS>,
    count: u32,
}

fn next_batch(grid: Grid, walk: ptr<function, Walk>) -> Batch {
    var batch = Batch();
    for (var row = 0u; row < BATCH_ROWS && has_rows(*walk); row++) {
        // Moving the rows down needs only constant indices, which keeps them in registers.
        for (var place = 1u; place < BATCH_ROWS; place++) {
            batch.starts[place - 1u] = batch.starts[place];
            batch.shifts[place - 1u] = batch.shifts[place];
        }
        let span = next_span(grid, walk);
        batch.starts[BATCH_ROWS - 1u] = batch.count;
        batch.shifts[BATCH_ROWS - 1u] = span.first - batch.count;
        batch.count += span.count;
    }
    return batch;
}

fn slot_in(batch: Batch, index: u32) -> u32 {
    var shift = batch.shifts[0];
    for (var row = 1u; row < BATCH_ROWS; row++) {
        shift = select(shift, batch.shifts[row], index >= batch.starts[row]);
    }
    return index + shift;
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
                let batch = next_batch(grid, &walk);
                candidates += batch.count;
                let count = select(0u, batch.count, candidates <= allowance);
                for (; next < count; next += stride) {
                    let other = slot_in(batch, next);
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
