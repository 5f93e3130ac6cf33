// Cells are planned for a flock that fills its world evenly. One that follows its nearest may gather far more densely,
// or spread far beyond an open world. So the cells of the grids in which the nearest are sought are scaled to suit the
// median density. Space folds onto the same grid whatever their size. A world that wraps must stay a whole number of
// grids wide, so there they are halved, an axis at a time.
//
// The density is taken from a few boids chosen by id, so it depends on the state alone.

import constants::SPECIES;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::ensemble::seat;
import package::base::enter::enter_world;
import package::base::space::{HAS_SEAMS, NOWHERE, world_size};
import package::base::types::Grid;
import package::base::vector::{DIMENSIONS, Vector, narrow, widen};
import package::supplied::columns::{positions, rows};
import package::supplied::parameters::parameters;

const PROBES = 128u;
// With fewer, the cells stay as planned.
const FEWEST_PROBES = 8.0;
// The median number of points that belong in the ball which reaches a random point's fourth nearest.
const IN_FOURTH_BALL = 3.67;
const UNIT_BALL = select(4.19, 3.14, DIMENSIONS == 2u);
// Farther out than this many worlds, squares would overflow.
const FARTHEST = 1e12;

var<storage, read_write> grids: array<Grid>;
// For each world: positions in world sizes, each with 1 if there is such a boid.
var<storage, read_write> probes: array<array<vec4f, PROBES>>;

var<workgroup> places: array<vec4f, PROBES>;
var<workgroup> spacings: array<f32, PROBES>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn probe(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread);
    if slot < parameters.part.end && rows[slot] % parameters.part.stride == 0u {
        let place = clamp(widen(positions[slot] / world_size()), vec3f(-FARTHEST), vec3f(FARTHEST));
        probes[seat.world][rows[slot] / parameters.part.stride] = vec4f(place, 1.0);
    }
}

// The squared distance to the fourth nearest of the other probes.
fn spacing_at(own_lane: u32) -> f32 {
    var nearest = vec4f(NOWHERE);
    for (var other = 0u; other < PROBES; other++) {
        let offset = narrow(places[other].xyz - places[own_lane].xyz);
        let squared = select(NOWHERE, dot(offset, offset), (places[other].w > 0.0) & (other != own_lane));
        nearest = min(nearest, max(vec4f(squared), vec4f(0.0, nearest.xyz)));
    }
    return select(NOWHERE, nearest.w, places[own_lane].w > 0.0);
}

// How much finer the cells are along each axis, after some halvings of their volume.
fn refinement(halvings: f32) -> vec3f {
    if !HAS_SEAMS {
        return exp2(widen(Vector(halvings / f32(DIMENSIONS))));
    }
    // A cell is narrow along x to begin with, so that comes last. Unlike `exp2`, this is exact.
    let turns = vec3f(0.5, f32(DIMENSIONS) - 0.5, 1.5);
    let exponents = vec3i(widen(narrow(floor((halvings + turns) / f32(DIMENSIONS)))));
    return bitcast<vec3f>(vec3u(exponents + 127) << vec3u(23));
}

fn resize_cells(halvings: f32) {
    for (var species = 0u; species < SPECIES; species++) {
        let grid = &grids[seat.first_segment + species];
        if (*grid).leaves > 0u {
            (*grid).halvings = halvings;
            (*grid).cells_per_unit = parameters.planned_cells_per_unit[species].xyz * refinement(halvings);
            (*grid).cell_size = 1.0 / (*grid).cells_per_unit;
        }
    }
}

@compute @workgroup_size(PROBES)
fn fit(thread: Thread) {
    enter_world(thread);
    places[thread.lane.x] = probes[seat.world][thread.lane.x];
    workgroupBarrier();
    let spacing = spacing_at(thread.lane.x);
    spacings[thread.lane.x] = spacing;
    workgroupBarrier();
    var count = 0.0;
    var rank = 0u;
    for (var other = 0u; other < PROBES; other++) {
        count += places[other].w;
        rank += u32((spacings[other] < spacing) | ((spacings[other] == spacing) & (other < thread.lane.x)));
    }
    if count >= FEWEST_PROBES && rank == u32(count) / 2u {
        let crowding = log2(IN_FOURTH_BALL / (UNIT_BALL * count)) - 0.5 * f32(DIMENSIONS) * log2(max(spacing, 1e-30));
        // Cells that are too small cost more than cells that are too large, so whole halvings lean to the larger.
        let due = crowding - clamp(crowding, 0.0, parameters.spared_halvings);
        let halvings = select(due, round(due - 0.3), HAS_SEAMS);
        resize_cells(clamp(halvings, parameters.fewest_halvings, parameters.most_halvings));
    }
}
