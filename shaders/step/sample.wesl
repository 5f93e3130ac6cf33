// How a search by radius keeps to its budget. It is exact until it overruns that. From there on it only counts, and
// then it starts again and visits every nth candidate, which favours no direction.
//
// MOST_CANDIDATES: stands in for a budget of 0, so that a heavy rule can't hang the GPU.
// SAMPLES: one of the two may be overrun. Otherwise none of this is compiled in.

import constants::MOST_CANDIDATES;
import package::base::ensemble::seat;
import package::base::random::{FOR_SAMPLING, random_bits};
import package::base::space::world;
import package::supplied::parameters::parameters;

// The candidates to visit: `next`, and every `stride`th after it.
struct Sample {
    next: u32,
    stride: u32,
}

// A function, since glslang misreads the HLSL of a constant struct.
fn everyone() -> Sample {
    return Sample(0u, 1u);
}

fn budget() -> u32 {
    return select(MOST_CANDIDATES, world.budget, world.budget > 0u);
}

// Whether a search that has passed this many candidates still visits them.
fn is_allowed(sample: Sample, candidates: u32) -> bool {
    @if(SAMPLES) return (sample.stride > 1u) | (candidates <= budget());
    @if(!SAMPLES) return true;
}

// Adjacent slots share a sample, and so their reads of memory.
fn sample_of(candidates: u32, slot: u32) -> Sample {
    @if(TURNOVER) let rank = slot - parameters.part.first;
    @if(!TURNOVER) let rank = slot - seat.first_slot;
    let stride = (candidates - 1u) / budget() + 1u;
    return Sample(random_bits(world.step.random_key, FOR_SAMPLING, rank / 32u, 0u).x % stride, stride);
}
