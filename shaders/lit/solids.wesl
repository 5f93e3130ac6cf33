// The picture of the solid things, for what is drawn after them.

import package::draw::scene::{nearest_depth, scene};
@if(HAS_HOST_DEPTH) import package::lit::host::host_nearness;

// Premultiplied.
var solid_colours: texture_2d<f32>;
// g: the share of a pixel that is covered, by holdouts too. r: that times the nearest depth over a thing's own.
var solid_nearness: texture_2d<f32>;

// The share of a pixel in which something at this depth is not behind a solid.
fn unhidden(pixel: vec2f, depth: f32) -> f32 {
    @if(HAS_HOST_DEPTH && !MIRRORED) if host_nearness(pixel) * depth > nearest_depth() {
        return 0.0;
    }
    let size = vec2f(textureDimensions(solid_nearness));
    let texel = vec2u(clamp(pixel / scene.size * size, vec2f(), size - 1.0));
    let solid = textureLoad(solid_nearness, texel, 0);
    return select(1.0, 1.0 - solid.g, solid.r * depth > solid.g * nearest_depth());
}
