// `sense` and `slope`, which a user's code is given. They read a copy of the fields from before the step. That is a
// texture, since a search has no storage binding to spare.

import package::base::space::wrapped;
import package::base::texels::word_in;
import package::base::types::{NONE, Lattice};
import package::base::vector::{DIMENSIONS, Vector, narrow, widen};
import package::fields::around::around;
import package::fields::lattice::{cell_at, is_in_world, lattice_of};

var old_field_values: texture_2d<u32>;

fn old_value(lattice: Lattice, cell: u32) -> f32 {
    return bitcast<f32>(word_in(old_field_values, lattice.first + cell));
}

fn sense(field: u32, position: Vector) -> f32 {
    let lattice = lattice_of(field);
    let cell = cell_at(lattice, position);
    return select(old_value(lattice, min(cell, lattice.count - 1u)), 0.0, cell == NONE);
}

// The weights of three cells in a quadratic B-spline, at `share` of the way through the middle one.
fn spline(share: f32) -> vec3f {
    return vec3f(0.5 * (1.0 - share) * (1.0 - share), 0.5 + share * (1.0 - share), 0.5 * share * share);
}

fn spline_slope(share: f32) -> vec3f {
    return vec3f(share - 1.0, 1.0 - 2.0 * share, share);
}

// The gradient of that spline through the cells. It has no jumps, and is exact for a field that rises evenly.
fn slope(field: u32, position: Vector) -> Vector {
    let lattice = lattice_of(field);
    let inside = wrapped(position);
    let place = widen(inside) * lattice.cells_per_unit;
    let cell = min(vec3u(place), lattice.cells - 1u);
    let share = saturate(place - vec3f(cell));
    let near = around(lattice, cell);
    // Differences from the middle keep their digits where the values are large and alike.
    let middle = old_value(lattice, near.x.y + near.y.y + near.z.y);
    var gradient = vec3f();
    for (var z = 3u - DIMENSIONS; z < DIMENSIONS; z++) {
        let deep = select(vec2f(1.0, 0.0), vec2f(spline(share.z)[z], spline_slope(share.z)[z]), DIMENSIONS == 3u);
        for (var y = 0u; y < 3u; y++) {
            let cells = near.z[z] + near.y[y] + near.x;
            let row = vec3f(old_value(lattice, cells.x), old_value(lattice, cells.y), old_value(lattice, cells.z)) - middle;
            let level = dot(row, spline(share.x));
            let high = vec2f(spline(share.y)[y], spline_slope(share.y)[y]);
            gradient += vec3f(dot(row, spline_slope(share.x)), level, level) * high.xyx * deep.xxy;
        }
    }
    return select(Vector(), narrow(gradient * lattice.cells_per_unit), is_in_world(inside));
}
