// Writes the solids' depth into the host's buffer, wherever they cover most of a pixel.

import package::draw::scene::corner_of;
import package::lit::host::host_depth_of;
import package::lit::solids::{solid_colours, solid_nearness};

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(index) * 2.0 + 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let covered = textureLoad(solid_colours, vec2u(position.xy), 0).a;
    let nearness = textureLoad(solid_nearness, vec2u(position.xy), 0);
    if covered < 0.5 {
        discard;
    }
    return host_depth_of(nearness.r / nearness.g);
}
