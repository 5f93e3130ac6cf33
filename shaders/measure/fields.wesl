// Reduces the values from `part.first` to `part.end`, the field `part.level`: first the largest, and then the sum,
// which that scales.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::measure::exact::{ONE, Sum, add, power_above};
import package::measure::totals::{contribute, totals};
import package::supplied::parameters::parameters;

var<storage> field_values: array<f32>;

fn first_place(thread: Thread) -> u32 {
    let part = parameters.part;
    return select(part.end, part.first + thread_index(thread), thread_index(thread) < part.stride);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_field_extent(thread: Thread) {
    var largest = 0.0;
    for (var place = first_place(thread); place < parameters.part.end; place += parameters.part.stride) {
        largest = max(largest, abs(field_values[place]));
    }
    atomicMax(&totals[parameters.first_record + parameters.part.level].farthest, bitcast<u32>(largest));
}

// A few cells may hold a million times the mean, so a second sum takes what the first rounds away.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_field_sum(thread: Thread) {
    let record = parameters.first_record + parameters.part.level;
    let scale = power_above(atomicLoad(&totals[record].farthest));
    var sum = Sum();
    for (var place = first_place(thread); place < parameters.part.end; place += parameters.part.stride) {
        let share = field_values[place] / scale;
        sum = add(sum, vec4f(share, share * ONE - round(share * ONE), 0.0, 0.0));
    }
    contribute(record, 0u, sum);
}
