// A flock in an open world may spread far beyond it. Folding would then mix distant boids, which ruins the search
// for the nearest. So the cells of those grids double in size until the table covers most of the flock. The
// measure is taken from a few boids chosen by id, so it depends on the state alone.
//
// `part.level` is the world. The part's range is its slots for `probe`, and its segments for `fit`.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::types::Grid;
import package::base::vector::{Vector, largest, narrow, widen};
import package::supplied::columns::{ids, positions};
import package::supplied::parameters::parameters;

const PROBES = 64u;
const MOST_DOUBLINGS = 40u;

var<storage, read_write> grids: array<Grid>;
// For each world: positions in world sizes, each with 1 if there is such a boid.
var<storage, read_write> probes: array<array<vec4f, PROBES>>;

var<workgroup> zooms: array<f32, PROBES>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn probe(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    let stride = parameters.id_limit / PROBES + 1u;
    if slot < parameters.part.end && ids[slot] % stride == 0u {
        let position = positions[slot] / narrow(parameters.world_size);
        probes[parameters.part.level][ids[slot] / stride] = vec4f(widen(position), 1.0);
    }
}

// Whether three quarters of the probes lie in a table of this size round `middle`.
fn covers_most(middle: Vector, zoom: f32) -> bool {
    var balance = 0.0;
    for (var other = 0u; other < PROBES; other++) {
        let other_probe = probes[parameters.part.level][other];
        balance += other_probe.w * select(-3.0, 1.0, largest(abs(narrow(other_probe.xyz) - middle)) < 0.65 * zoom);
    }
    return balance >= 0.0;
}

@compute @workgroup_size(PROBES)
fn fit(thread: Thread) {
    let middle = narrow(probes[parameters.part.level][thread.lane].xyz);
    var zoom = 1.0;
    for (var doublings = 0u; doublings < MOST_DOUBLINGS && !covers_most(middle, zoom); doublings++) {
        zoom *= 2.0;
    }
    zooms[thread.lane] = zoom;
    workgroupBarrier();
    if thread.lane > 0u {
        return;
    }
    for (var other = 1u; other < PROBES; other++) {
        zoom = min(zoom, zooms[other]);
    }
    for (var segment = parameters.part.first; segment < parameters.part.end; segment++) {
        if grids[segment].leaves > 0u {
            // Powers of two scale without rounding, so no history builds up.
            let change = bitcast<f32>(bitcast<u32>(zoom) - bitcast<u32>(grids[segment].zoom) + bitcast<u32>(1f));
            let inverse = bitcast<f32>(2u * bitcast<u32>(1f) - bitcast<u32>(change));
            grids[segment].zoom = zoom;
            grids[segment].cell_size *= change;
            grids[segment].cells_per_unit *= inverse;
        }
    }
}
