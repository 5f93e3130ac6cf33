// Where the threads of a reduction add up their sums.

import package::measure::exact::{Sum, to_float};

struct Totals {
    // Float bit patterns. Non-negative floats order as their bits do, so `atomicMax` works on them.
    top_speed: atomic<u32>,
    farthest: atomic<u32>,
    low: array<atomic<u32>, 20>,
    high: array<atomic<u32>, 20>,
}

var<storage, read_write> totals: array<Totals>;

// Adds to the four sums from `place` on.
fn contribute(record: u32, place: u32, sum: Sum) {
    for (var index = 0u; index < 4u; index++) {
        if (sum.low[index] | sum.high[index]) != 0u {
            let carry = u32(atomicAdd(&totals[record].low[place + index], sum.low[index]) > ~sum.low[index]);
            atomicAdd(&totals[record].high[place + index], sum.high[index] + carry);
        }
    }
}

// The first three of those, once an earlier pass has finished them.
fn total(record: u32, place: u32) -> vec3f {
    let low = vec4u(
        atomicLoad(&totals[record].low[place]),
        atomicLoad(&totals[record].low[place + 1u]),
        atomicLoad(&totals[record].low[place + 2u]),
        0u,
    );
    let high = vec4u(
        atomicLoad(&totals[record].high[place]),
        atomicLoad(&totals[record].high[place + 1u]),
        atomicLoad(&totals[record].high[place + 2u]),
        0u,
    );
    return to_float(Sum(low, high)).xyz;
}
