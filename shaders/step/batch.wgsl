// Several rows of a walk laid end to end. Lanes differ far less in their sums over such a batch than row by row, so
// few of them idle in a loop over it.

// All the rows of most searches in 2D, and a plane of them in 3D. More would cost registers.
const BATCH_ROWS = 5u;

// From its start on, a row's slots lie `shift` from their index.
struct Batch {
    starts: array<i32, BATCH_ROWS>,
    shifts: array<u32, BATCH_ROWS>,
    count: u32,
}

fn next_batch(grid: Grid, walk: ptr<function, Walk>) -> Batch {
    var batch = Batch();
    for (var row = 0u; row < BATCH_ROWS; row++) {
        // Moving the rows down needs only constant indices, which keeps them in registers.
        for (var place = 1u; place < BATCH_ROWS; place++) {
            batch.starts[place - 1u] = batch.starts[place];
            batch.shifts[place - 1u] = batch.shifts[place];
        }
        var span = Span();
        if has_rows(*walk) {
            span = next_span(grid, walk);
        }
        batch.starts[BATCH_ROWS - 1u] = i32(batch.count);
        batch.shifts[BATCH_ROWS - 1u] = span.first - batch.count;
        batch.count += span.count;
    }
    return batch;
}

fn slot_in(batch: Batch, index: u32) -> u32 {
    var shift = batch.shifts[0];
    for (var row = 1u; row < BATCH_ROWS; row++) {
        shift = select(batch.shifts[row], shift, i32(index) < batch.starts[row]);
    }
    return index + shift;
}
