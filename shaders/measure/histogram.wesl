// Counts the members of the species `part.level` by each attribute, once `measure_attribute_ranges` has run.
//
// A bin's width is a power of two, and its edges are multiples of that. So the bins hold still while the range changes a
// little, and each holds as many whole numbers as the next.

import constants::ATTRIBUTES;
import package::base::attributes::attribute_of;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::slots::end_slot;
import package::measure::attributes::{attribute_totals, from_ordered};
import package::measure::exact::power_above;
import package::measure::threads::{first_slot, segment};
import package::supplied::columns::rows;
import package::supplied::parameters::parameters;

const BINS = 64u;
// A bin is wider than this share of the largest value, so that a float holds its number.
const NARROWEST = 1e-6;

struct Bins {
    // The first begins at `first * width`.
    first: f32,
    width: f32,
    counts: array<atomic<u32>, BINS>,
}

// For each species and attribute.
var<storage, read_write> histograms: array<Bins>;

var<workgroup> own_counts: array<atomic<u32>, BINS>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_attribute_bins(thread: Thread) {
    let lane = thread.lane.x;
    for (var index = 0u; index < ATTRIBUTES; index++) {
        let record = segment() * ATTRIBUTES + index;
        let low = from_ordered(~atomicLoad(&attribute_totals[record].lowest));
        let high = from_ordered(atomicLoad(&attribute_totals[record].highest));
        let least = max(high / f32(BINS - 1u) - low / f32(BINS - 1u), NARROWEST * max(abs(low), abs(high)));
        let width = power_above(bitcast<u32>(least));
        let first = floor(low / width);
        if lane < BINS {
            atomicStore(&own_counts[lane], 0u);
        }
        workgroupBarrier();
        for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
            atomicAdd(&own_counts[min(u32(floor(attribute_of(index, rows[slot]) / width) - first), BINS - 1u)], 1u);
        }
        workgroupBarrier();
        if lane < BINS {
            atomicAdd(&histograms[record].counts[lane], atomicLoad(&own_counts[lane]));
        }
        if thread_index(thread) == 0u {
            histograms[record].first = first;
            histograms[record].width = width;
        }
    }
}
