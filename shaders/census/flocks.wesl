// Finds the flocks: the sets of boids that are joined by gaps under `parameters.link`.
//
// SAMPLES: it is for a picture, which thins out a crowd. Otherwise a crowd is left to the CPU.

import package::base::counters::detect_truncated_loops;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::random::{FOR_SAMPLING, random};
import package::base::ration::rationed_thread;
import package::base::slots::end_slot;
import package::base::space::{LARGEST, offset_to};
import package::base::types::{NONE, Grid};
import package::base::vector::Vector;
import package::census::findings::findings;
import package::census::forest::{adopt, join, root_of};
import package::grid::segments::grid_of_species;
import package::grid::walk::{Span, begin_walk, has_spans, next_span};
import package::measure::threads::{first_slot, segment};
import package::supplied::columns::{old_positions, rows};
import package::supplied::parameters::parameters;

// A boid looks at up to this many candidates and spans.
const MOST_WORK = 2048u;
// For a picture it looks at up to this many of each span, within this many rows of cells.
const SAMPLED_FROM_SPAN = 24u;
const NEAR_ROWS = 3.0;
// If the link reaches farther, it looks at this many of each span in some of all the rows. A boid with few near it may
// be a flock's only link, so it takes more rows.
const SAMPLED_FROM_FAR_SPAN = 3u;
const FAR_ROWS = 8u;
const FAR_ROWS_WHEN_LONELY = 256u;
const LONELY = 16u;
// The adjacent slots that one thread of `count_members` takes. They are mostly in one flock, and share its atomics.
const RUN = 16u;

// By a flock's root: its size, and the complement of its lowest id.
var<storage, read_write> sizes: array<atomic<u32>>;
var<storage, read_write> not_lowest_ids: array<atomic<u32>>;
// By id: one more than the lowest id of the boid's flock, or 0 if it is alone.
var<storage, read_write> flock_marks: array<u32>;

fn is_within(offset: Vector, radius: f32) -> bool {
    return dot(offset, offset) < radius * radius;
}

// The last neighbour that a boid has found, and the one that it has yet to join.
struct Found {
    offset: Vector,
    to_join: u32,
}

// Each pair is left to its later slot. So a neighbour that is near the last one is joined to that by one of the two,
// and needs no atomics here.
fn link_span(slot: u32, span: Span, stride: u32, radius: f32, found: ptr<function, Found>) {
    var other = span.first;
    loop {
        let offset = offset_to(old_positions[slot], old_positions[other]);
        let is_neighbour = is_within(offset, radius);
        let is_new = is_neighbour & !is_within(offset - (*found).offset, 0.9995 * radius);
        if is_new & ((*found).to_join != NONE) {
            join(slot, (*found).to_join);
        }
        *found = Found(select((*found).offset, offset, is_neighbour), select((*found).to_join, other, is_new));
        other += stride;
        if other >= span.end {
            break;
        }
    }
}

// Joins some of those in so many rows of cells, which are spread evenly over all that the link reaches.
fn link_afar(grid: Grid, slot: u32, most_rows: u32) {
    var walk = begin_walk(grid, old_positions[slot], parameters.link);
    let across = walk.last_row - walk.first_row + 1.0;
    let stride = ceil(across.x * across.y / f32(most_rows));
    let chance = random(vec2u(), FOR_SAMPLING, rows[slot], 0u).x;
    for (var index = 0u; index < most_rows; index++) {
        let nth = floor((f32(index) + chance) * stride);
        let plane = floor((nth + 0.5) / across.x);
        walk.row = walk.first_row + vec2f(nth - plane * across.x, plane);
        if plane >= across.y {
            break;
        }
        loop {
            let span = next_span(grid, &walk);
            let step = (span.end - span.first) / SAMPLED_FROM_FAR_SPAN + 1u;
            for (var other = span.first + u32(chance * f32(step)); other < span.end; other += step) {
                if is_within(offset_to(old_positions[slot], old_positions[other]), parameters.link) {
                    join(slot, other);
                }
            }
            if walk.overhang <= 0.0 {
                break;
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn link(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + rationed_thread(thread);
    if slot >= end_slot() || atomicLoad(&findings[segment()].is_crowded) != 0u {
        return;
    }
    let grid = grid_of_species(parameters.part.level);
    @if(SAMPLES) let radius = min(parameters.link, NEAR_ROWS * grid.cell_size.y);
    @if(!SAMPLES) let radius = parameters.link;
    var walk = begin_walk(grid, old_positions[slot], radius);
    var found = Found(Vector(100.0 * LARGEST), NONE);
    var work = 0u;
    @if(SAMPLES) var near = 0u;
    loop {
        var span = next_span(grid, &walk);
        @if(SAMPLES) {
            near += span.end - span.first;
        }
        span.end = clamp(slot, span.first, span.end);
        @if(SAMPLES) let stride = (span.end - span.first) / SAMPLED_FROM_SPAN + 1u;
        @if(!SAMPLES) let stride = 1u;
        work += 1u + (span.end - span.first) / stride;
        if (span.first < span.end) & (work <= MOST_WORK) {
            link_span(slot, span, stride, radius, &found);
        }
        if found.to_join != NONE {
            join(slot, found.to_join);
            found.to_join = NONE;
        }
        if !has_spans(walk) | (work > MOST_WORK) {
            break;
        }
    }
    @if(SAMPLES) {
        // A sample may have passed over everyone who is near. The slot before seldom is far.
        let before = max(slot, parameters.part.first + 1u) - 1u;
        if is_within(offset_to(old_positions[slot], old_positions[before]), parameters.link) {
            join(slot, before);
        }
        if radius < parameters.link {
            link_afar(grid, slot, select(FAR_ROWS, FAR_ROWS_WHEN_LONELY, near < LONELY));
        }
    }
    @if(!SAMPLES) if work > MOST_WORK {
        atomicStore(&findings[segment()].is_crowded, 1u);
    }
    detect_truncated_loops();
}

// Some members of one flock.
struct Members {
    root: u32,
    count: u32,
    not_lowest_id: u32,
}

// Returns their flock's size so far.
fn add_to_flock(members: Members) -> u32 {
    atomicMax(&not_lowest_ids[members.root], members.not_lowest_id);
    return atomicAdd(&sizes[members.root], members.count) + members.count;
}

// After this, every boid's parent is its root.
@compute @workgroup_size(WORKGROUP_SIZE)
fn count_members(thread: Thread) {
    enter_world(thread);
    let first = parameters.part.first + RUN * thread_index(thread);
    if first >= end_slot() {
        return;
    }
    var members = Members(first, 0u, 0u);
    var flocks = 0u;
    var largest = 0u;
    for (var slot = first; slot < min(first + RUN, end_slot()); slot++) {
        let root = root_of(slot);
        adopt(slot, root);
        flocks += u32(root == slot);
        if (root != members.root) & (members.count > 0u) {
            largest = max(largest, add_to_flock(members));
            members = Members();
        }
        members = Members(root, members.count + 1u, max(members.not_lowest_id, ~rows[slot]));
    }
    atomicMax(&findings[segment()].largest, max(largest, add_to_flock(members)));
    atomicAdd(&findings[segment()].flocks, flocks);
    detect_truncated_loops();
}

// Of equals, the largest flock is the one with the lowest id.
@compute @workgroup_size(WORKGROUP_SIZE)
fn choose_largest(thread: Thread) {
    enter_world(thread);
    let largest = atomicLoad(&findings[segment()].largest);
    var chosen = 0u;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        if atomicLoad(&sizes[slot]) == largest {
            chosen = max(chosen, atomicLoad(&not_lowest_ids[slot]));
        }
    }
    if chosen != 0u {
        atomicMax(&findings[segment()].not_lowest_id, chosen);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn mark_flocks(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot < end_slot() {
        let root = root_of(slot);
        flock_marks[rows[slot]] = select(0u, ~atomicLoad(&not_lowest_ids[root]) + 1u, atomicLoad(&sizes[root]) > 1u);
    }
}
