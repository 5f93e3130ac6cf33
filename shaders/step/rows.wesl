// Several rows of a walk, joined into one index range. The candidate count varies much less between lanes for a batch
// than for a single row, so a loop over it diverges less.

import package::base::types::Grid;
import package::grid::walk::{Span, Walk, has_spans, next_span};

// All the rows of most searches in 2D, and a plane of them in 3D. More would cost registers.
const BATCH_ROWS = 5u;

// A slot is its index in the batch plus its row's shift. The vectors hold the four rows after the first.
struct Batch {
    first_shift: u32,
    starts: vec4i,
    shifts: vec4u,
    count: u32,
}

fn next_batch(grid: Grid, walk: ptr<function, Walk>) -> Batch {
    var batch = Batch();
    for (var row = 0u; row < BATCH_ROWS; row++) {
        var span = Span();
        if has_spans(*walk) {
            span = next_span(grid, walk);
        }
        // Shifting the vectors avoids dynamic indexing, which keeps them in registers.
        let starts = vec4i(batch.starts.yzw, i32(batch.count));
        let shifts = vec4u(batch.shifts.yzw, span.first - batch.count);
        batch = Batch(batch.shifts.x, starts, shifts, batch.count + span.end - span.first);
    }
    return batch;
}

fn slot_in(batch: Batch, index: u32) -> u32 {
    let is_before = vec4i(i32(index)) < batch.starts;
    var shift = select(batch.shifts.x, batch.first_shift, is_before.x);
    shift = select(batch.shifts.y, shift, is_before.y);
    shift = select(batch.shifts.z, shift, is_before.z);
    return index + select(batch.shifts.w, shift, is_before.w);
}
