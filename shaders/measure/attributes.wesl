// Reduces each attribute over the slots from `part.first` to `part.end`, the species `part.level`: first the range,
// and then the sum, which that scales.

import constants::ATTRIBUTES;
import package::base::attributes::attribute_of;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::slots::end_slot;
import package::measure::exact::{Sum, add, power_above};
import package::measure::threads::{first_slot, segment};
import package::supplied::columns::rows;
import package::supplied::parameters::parameters;

const SIGN = 0x80000000u;
// Values are first multiplied by this, so that the power of two above the largest float is a float too.
const HEADROOM = 0.125;

struct AttributeTotals {
    // The highest `ordered` value, and the complement of the lowest. So 0 means that there was none.
    highest: atomic<u32>,
    lowest: atomic<u32>,
    // The bits of the largest magnitude.
    largest: atomic<u32>,
    low: atomic<u32>,
    high: atomic<u32>,
}

// For each segment and attribute.
var<storage, read_write> attribute_totals: array<AttributeTotals>;

// A word that orders as the number does.
fn ordered(number: f32) -> u32 {
    let bits = bitcast<u32>(number);
    return select(bits | SIGN, ~bits, bits >= SIGN);
}

fn from_ordered(word: u32) -> f32 {
    return bitcast<f32>(select(~word, word - SIGN, word >= SIGN));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_attribute_ranges(thread: Thread) {
    enter_world(thread);
    for (var index = 0u; index < ATTRIBUTES && first_slot(thread) < end_slot(); index++) {
        var most = vec3u();
        for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
            let value = attribute_of(index, rows[slot]);
            most = max(most, vec3u(ordered(value), ~ordered(value), bitcast<u32>(abs(HEADROOM * value))));
        }
        let totals = &attribute_totals[segment() * ATTRIBUTES + index];
        atomicMax(&(*totals).highest, most.x);
        atomicMax(&(*totals).lowest, most.y);
        atomicMax(&(*totals).largest, most.z);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_attribute_sums(thread: Thread) {
    enter_world(thread);
    for (var index = 0u; index < ATTRIBUTES && first_slot(thread) < end_slot(); index++) {
        let totals = &attribute_totals[segment() * ATTRIBUTES + index];
        let scale = power_above(atomicLoad(&(*totals).largest));
        var sum = Sum();
        for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
            sum = add(sum, vec4f(HEADROOM * attribute_of(index, rows[slot]) / scale, 0.0, 0.0, 0.0));
        }
        let carry = u32(atomicAdd(&(*totals).low, sum.low.x) > ~sum.low.x);
        atomicAdd(&(*totals).high, sum.high.x + carry);
    }
}
