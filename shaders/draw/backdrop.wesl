// One triangle over a whole 2D picture: the background, what lies on it, and the density of specks.
//
// SHOWS_SEA: the background is the sea's floor.

import package::draw::ground::{ground_over, map_index, paint_ink};
import package::draw::scene::{corner_of, in_focal_plane, over, paint, scene};
import package::draw::shallows::{SHADOW_OPACITY, sea_floor, shadow_colour, shadow_offset};

var<storage> density: array<vec4u>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(index) * 2.0 + 1.0, 0.0, 1.0);
}

fn background(pixel: vec2f) -> vec4f {
    @if(SHOWS_SEA) {
        let specks = paint_ink(density[map_index(max(pixel - shadow_offset(0.7) * scene.focal, vec2f()))]).a;
        return paint(mix(sea_floor((scene.centre + in_focal_plane(pixel)).xy), shadow_colour(), SHADOW_OPACITY * specks), 1.0);
    }
    @if(!SHOWS_SEA) return paint(scene.background.rgb, scene.background.a);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ground = ground_over(background(position.xy), position.xy);
    return over(paint_ink(density[map_index(position.xy)]), ground);
}
