// Starts the solids' depth buffer from the host's, so that its scenery hides them. It adds no colour.

import package::draw::scene::corner_of;
import package::lit::host::host_nearness;

struct Holdout {
    @location(0) colour: vec4f,
    @location(1) nearness: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(index) * 2.0 + 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Holdout {
    return Holdout(vec4f(), vec4f(), saturate(host_nearness(position.xy)));
}
