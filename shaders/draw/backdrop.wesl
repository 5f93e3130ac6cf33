// One triangle over a whole 2D picture: the background, what lies on it, and the density of specks.

import package::draw::ground::{ground_over, map_index, paint_ink};
import package::draw::scene::{corner_of, over, paint, scene};

var<storage> density: array<vec4u>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(index) * 2.0 + 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ground = ground_over(paint(scene.background.rgb, scene.background.a), position.xy);
    return over(paint_ink(density[map_index(position.xy)]), ground);
}
