// A dot for each worm that is out.

import package::draw::scene::{nearest_depth, project, scene};
import package::draw::strokes::{Ribbon, Stroke, paint_ribbon, ribbon_corner};

// `Worm` as plain words, since a read-only binding can't have its atomic.
var<storage> worms: array<array<vec4u, 2>>;

fn stroke_at(instance: u32) -> Stroke {
    let worm = worms[(scene.first_worm + instance) & (arrayLength(&worms) - 1u)];
    let at = project(bitcast<vec3f>(worm[0].xyz));
    if worm[1].z != 0u || at.z < nearest_depth() {
        return Stroke();
    }
    // A dot under a pixel keeps that size and gets fainter.
    let radius = scene.worm_radius * scene.focal / at.z;
    return Stroke(at, at, max(radius, 0.7), vec4f(scene.worm_colour, min(radius / 0.7, 1.0)));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Ribbon {
    return ribbon_corner(stroke_at(instance), index);
}

@fragment
fn fragment(ribbon: Ribbon) -> @location(0) vec4f {
    return paint_ribbon(ribbon);
}
