// Takes one field's cells through a step: takes, deposits, diffusion, decay and `grow`. Diffusion reads what the first
// two have left in the cells round it, so a field that diffuses needs two passes.
//
// FIELD: its place. TAKES, DEPOSITS: some species does that with it. DIFFUSES, GROWS: it does.

import constants::FIELD;
import package::base::counters::{counters, detect_truncated_loops};
import package::base::dispatch::{WORKGROUP_SIZE, Thread};
import package::base::finite::is_finite;
import package::base::ration::rationed_thread;
import package::base::space::world;
import package::base::types::Lattice;
import package::base::vector::{DIMENSIONS, narrow};
import package::fields::around::around;
import package::fields::lattice::lattice_of;
import package::fields::ledger::close_entry;
@if(GROWS) import package::supplied::custom_code::grow;
@if(GROWS) import package::supplied::custom_members::copy_parameters;
@if(GROWS) import package::supplied::custom_scope::{dt, time};
import package::supplied::parameters::parameters;

const NEIGHBOURS = select(26.0, 8.0, DIMENSIONS == 2u);
// Values stop here, so that the sum over a cell's neighbours can't overflow.
const LARGEST_VALUE = 1e36;

var<storage, read_write> field_values: array<f32>;
// One field's cells, between the two passes.
var<storage, read_write> settled: array<f32>;

fn cell_of(lattice: Lattice, index: u32) -> vec3u {
    let row = index / lattice.cells.x;
    let layer = select(row / lattice.cells.y, 0u, DIMENSIONS == 2u);
    return vec3u(index - row * lattice.cells.x, row - layer * lattice.cells.y, layer);
}

fn finish(lattice: Lattice, index: u32, diffused: f32) {
    var value = diffused - parameters.decay * diffused;
    @if(GROWS) {
        dt = world.dt;
        time = world.step.time;
        copy_parameters();
        let grown = grow(value, narrow(vec3f(cell_of(lattice, index)) + 0.5) / narrow(lattice.cells_per_unit));
        if is_finite(grown) {
            value = grown;
        } else {
            atomicStore(&counters[0].grew_not_finite[FIELD], 1u);
        }
        detect_truncated_loops();
    }
    field_values[lattice.first + index] = clamp(value, -LARGEST_VALUE, LARGEST_VALUE);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn settle_field(thread: Thread) {
    let lattice = lattice_of(FIELD);
    let index = rationed_thread(thread);
    if index >= lattice.count {
        return;
    }
    var value = field_values[lattice.first + index];
    @if(TAKES) {
        value = max(value - close_entry(parameters.first_take + index), min(value, 0.0));
    }
    @if(DEPOSITS) {
        value += close_entry(index);
    }
    @if(DIFFUSES) {
        settled[index] = clamp(value, -LARGEST_VALUE, LARGEST_VALUE);
    }
    @if(!DIFFUSES) finish(lattice, index, value);
}

// What flows from one cell to another is the same number with the other sign for each, so the total stays.
@compute @workgroup_size(WORKGROUP_SIZE)
fn diffuse_field(thread: Thread) {
    let lattice = lattice_of(FIELD);
    let index = rationed_thread(thread);
    if index >= lattice.count {
        return;
    }
    let near = around(lattice, cell_of(lattice, index));
    let own = settled[index];
    var inflow = 0.0;
    for (var z = 3u - DIMENSIONS; z < DIMENSIONS; z++) {
        for (var y = 0u; y < 3u; y++) {
            let cells = near.z[z] + near.y[y] + near.x;
            let row = vec3f(settled[cells.x], settled[cells.y], settled[cells.z]) - own;
            inflow += near.has_z[z] * near.has_y[y] * dot(row, near.has_x);
        }
    }
    finish(lattice, index, own + parameters.diffuse / NEIGHBOURS * inflow);
}
