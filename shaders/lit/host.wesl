// The depth buffer of the program that the flock is drawn into.
//
// HOST_IS_MULTISAMPLED: it has several samples, of which the first is read.

import package::draw::scene::{nearest_depth, scene};

@if(HOST_IS_MULTISAMPLED) var host_depth: texture_depth_multisampled_2d;
@if(!HOST_IS_MULTISAMPLED) var host_depth: texture_depth_2d;

// The nearest depth over that of the host's scenery. A perspective's depth buffer is linear in this.
fn host_nearness(pixel: vec2f) -> f32 {
    let stored = textureLoad(host_depth, vec2u(clamp(pixel, vec2f(), scene.size - 1.0)), 0);
    return nearest_depth() * (stored - scene.host_depth_terms.x) * scene.host_depth_terms.y;
}

// What that buffer holds for such a nearness.
fn host_depth_of(nearness: f32) -> f32 {
    return saturate(scene.host_depth_terms.x + nearness / (nearest_depth() * scene.host_depth_terms.y));
}
