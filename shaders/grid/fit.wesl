// A flock in an open world may spread far beyond it. Folding would then mix distant boids, which ruins the search
// for the nearest. So the cells of those grids double in size until the table covers most of the flock. The
// measure is taken from a few boids chosen by id, so it depends on the state alone.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::types::World;
import package::base::vector::{Vector, largest, narrow, widen};

const PROBES = 64u;
const MOST_DOUBLINGS = 40u;

var<storage, read_write> world: World;
var<storage> positions: array<Vector>;
var<storage> ids: array<u32>;
// Only its length is used, which is the range of ids.
var<storage> memories: array<vec2u>;
// A position in world sizes, and 1 if there is such a boid.
var<storage, read_write> probes: array<vec4f, PROBES>;

var<workgroup> zooms: array<f32, PROBES>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn probe(thread: Thread) {
    let slot = thread_index(thread);
    let stride = arrayLength(&memories) / PROBES + 1u;
    if slot < world.count && ids[slot] % stride == 0u {
        probes[ids[slot] / stride] = vec4f(widen(positions[slot] / narrow(world.size)), 1.0);
    }
}

// Whether three quarters of the probes lie in a table of this size round `middle`.
fn covers_most(middle: Vector, zoom: f32) -> bool {
    var balance = 0.0;
    for (var other = 0u; other < PROBES; other++) {
        balance += probes[other].w * select(-3.0, 1.0, largest(abs(narrow(probes[other].xyz) - middle)) < 0.65 * zoom);
    }
    return balance >= 0.0;
}

@compute @workgroup_size(PROBES)
fn fit(thread: Thread) {
    let middle = narrow(probes[thread.lane].xyz);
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
    // Powers of two scale without rounding, so no history builds up.
    let change = bitcast<f32>(bitcast<u32>(zoom) - bitcast<u32>(world.zoom) + bitcast<u32>(1f));
    let inverse = bitcast<f32>(2u * bitcast<u32>(1f) - bitcast<u32>(change));
    world.zoom = zoom;
    for (var species = 0u; species < 8u; species++) {
        if world.grids[species].leaves > 0u {
            world.grids[species].cell_size *= change;
            world.grids[species].cells_per_unit *= inverse;
        }
    }
}
