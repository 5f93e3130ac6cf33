// The distance from each boid to the nearest other of its species. As in a step, the grid serves most boids, and a
// tree of boxes the rest.

import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::enter::enter_world;
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::base::space::{NOWHERE, offset_to};
import package::base::types::Grid;
import package::base::vector::DIMENSIONS;
import package::census::findings::{OF_SPACING, findings, record};
import package::grid::segments::grid_of_species;
import package::grid::walk::{begin_walk, has_spans, next_span};
import package::measure::exact::{Sum, add, power_above};
import package::measure::threads::{first_slot, segment};
import package::measure::totals::{contribute, totals};
import package::step::boid::boid_at;
import package::step::nearest_tree::search_tree;
import package::step::shortlist::{clear_shortlist, kth_distance_squared};
import package::supplied::columns::old_positions;
import package::supplied::parameters::parameters;

// The grid gets this many tries, and this many candidates and spans.
const TRIES = 3u;
const IN_GRID = 256u;
// Those that go to the tree share this many candidates for each boid of the species.
const IN_TREE = 512u;

// Squared, by slot. For a deferred boid it is an upper bound at first.
var<storage, read_write> distances: array<f32>;
var<storage, read_write> deferred: array<u32>;

fn distance_squared(slot: u32, other: u32) -> f32 {
    let offset = offset_to(old_positions[slot], old_positions[other]);
    return select(dot(offset, offset), NOWHERE, other == slot);
}

// Lowers `least` to the nearest's squared distance. Returns false if that would take too long.
fn search_grid(grid: Grid, slot: u32, least: ptr<function, f32>) -> bool {
    var radius = parameters.first_radius * exp2(-grid.halvings / f32(DIMENSIONS));
    var work = 0u;
    var tries = 0u;
    loop {
        var walk = begin_walk(grid, old_positions[slot], min(sqrt(*least), radius));
        loop {
            let span = next_span(grid, &walk);
            work += 1u + span.end - span.first;
            var other = span.first;
            if (other < span.end) & (work <= IN_GRID) {
                loop {
                    *least = min(*least, distance_squared(slot, other));
                    other++;
                    if other >= span.end {
                        break;
                    }
                }
            }
            if !has_spans(walk) | (work > IN_GRID) {
                break;
            }
        }
        tries++;
        if (*least <= radius * radius) | (work > IN_GRID) | (tries == TRIES) {
            break;
        }
        radius *= 3.0;
    }
    return (*least == 0.0) | ((*least <= radius * radius) & (work <= IN_GRID));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn nearest_in_grid(thread: Thread) {
    enter_world(thread);
    let part = parameters.part;
    let slot = part.first + rationed_thread(thread);
    if slot >= end_slot() || end_slot() - part.first < 2u {
        return;
    }
    // The boids in adjacent slots are mostly close.
    var least =
        min(distance_squared(slot, max(slot, part.first + 1u) - 1u), distance_squared(slot, min(slot + 1u, end_slot() - 1u)));
    if !search_grid(grid_of_species(part.level), slot, &least) {
        deferred[part.first + atomicAdd(&findings[segment()].deferred, 1u)] = slot;
    }
    distances[slot] = least;
    detect_truncated_loops();
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn nearest_in_tree(thread: Thread) {
    enter_world(thread);
    let part = parameters.part;
    let count = atomicLoad(&findings[segment()].deferred);
    if rationed_thread(thread) >= count {
        return;
    }
    let slot = deferred[part.first + rationed_thread(thread)];
    let allowance = min(f32(IN_TREE) * f32(end_slot() - part.first) / f32(count), 1e9);
    clear_shortlist(1.0001 * sqrt(distances[slot]));
    if search_tree(boid_at(slot), grid_of_species(part.level), u32(allowance)) == 0u {
        atomicStore(&findings[segment()].lacks_spacing, 1u);
    }
    distances[slot] = min(distances[slot], kth_distance_squared());
    detect_truncated_loops();
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn longest_spacing(thread: Thread) {
    enter_world(thread);
    var longest = 0.0;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        longest = max(longest, distances[slot]);
    }
    atomicMax(&totals[record(OF_SPACING)].farthest, bitcast<u32>(sqrt(longest)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_spacings(thread: Thread) {
    enter_world(thread);
    let scale = power_above(atomicLoad(&totals[record(OF_SPACING)].farthest));
    var sum = Sum();
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        // A straggler makes the scale large, so the digits that rounding would lose get a sum of their own.
        let share = sqrt(distances[slot]) / scale;
        let coarse = floor(share * 32768.0) / 32768.0;
        sum = add(sum, vec4f(coarse, (share - coarse) * 32768.0, 0.0, 0.0));
    }
    contribute(record(OF_SPACING), 0u, sum);
}
