// The picture of the solid things, for what is drawn after them.

import package::draw::scene::{nearest_depth, scene};
@if(HAS_HOST_DEPTH) import package::lit::host::host_nearness;

// Premultiplied.
var solid_colours: texture_2d<f32>;
// g: the share of a pixel that is covered, by holdouts too. r: that times the nearest depth over a thing's own.
var solid_nearness: texture_2d<f32>;

fn texel_at(pixel: vec2f) -> vec2u {
    let size = vec2f(textureDimensions(solid_nearness));
    return vec2u(clamp(pixel / scene.size * size, vec2f(), size - 1.0));
}

fn colour_at(pixel: vec2f) -> vec4f {
    return textureLoad(solid_colours, texel_at(pixel), 0);
}

fn nearness_at(pixel: vec2f) -> vec2f {
    return textureLoad(solid_nearness, texel_at(pixel), 0).rg;
}

// The share of a pixel in which something at this depth is not behind a solid.
fn unhidden(pixel: vec2f, depth: f32) -> f32 {
    @if(HAS_HOST_DEPTH && !MIRRORED) if host_nearness(pixel) * depth > nearest_depth() {
        return 0.0;
    }
    let solid = nearness_at(pixel);
    return select(1.0, 1.0 - solid.g, solid.r * depth > solid.g * nearest_depth());
}
