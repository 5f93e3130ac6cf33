// Reads a model, which src/render/model.rs packs, and shades its triangles.
//
// HAS_TEXTURES: it has any.

import package::base::texels::texel;
import package::draw::scene::{linear_of, scene};
import package::lit::light::{Material, light_at, lit};

// A header, and then a texel for each vertex of each frame.
var model: texture_2d<u32>;
var textures: texture_2d_array<f32>;
var smoothly: sampler;

const HEADER = 3u;
// A flag beside a vertex's texture, which counts from 1.
const IS_FLAT = 128u;

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

// Of the box round its triangles.
fn model_centre() -> vec3f {
    return bitcast<vec3f>(texel(model, 0u).xyz);
}

fn frame_count() -> u32 {
    return texel(model, 1u).w;
}

fn vertex_in(frame: u32, index: u32) -> Vertex {
    let words = texel(model, HEADER + frame * texel(model, 0u).w + index);
    let position = vec3f(unpack2x16snorm(words.x), unpack2x16snorm(words.y).x);
    // The normal is a point of an octahedron, whose lower half is folded out flat.
    let folded = unpack4x8snorm(words.y).zw;
    let up = 1.0 - abs(folded.x) - abs(folded.y);
    let normal = vec3f(folded - select(vec2f(-1.0), vec2f(1.0), folded >= vec2f()) * max(-up, 0.0), up);
    return Vertex(model_centre() + position * bitcast<vec3f>(texel(model, 1u).xyz), normalize(normal));
}

struct Facet {
    @builtin(position) clip: vec4f,
    // From `scene.centre`.
    @location(0) @interpolate(perspective, centroid) offset: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    @location(3) uv: vec2f,
    // The offset again. Derivatives need it at the pixels' centres.
    @location(4) plane: vec3f,
    @location(5) @interpolate(flat, either) flags: u32,
    // A boid's shine, sunshine and opacity.
    @location(6) @interpolate(flat, either) own: vec3f,
}

// `vertex` is in the world, and `tint` multiplies its colour.
fn facet_of(index: u32, vertex: Vertex, clip: vec4f, tint: vec3f, own: vec3f) -> Facet {
    let words = texel(model, HEADER + index);
    let uv_bounds = bitcast<vec4f>(texel(model, 2u));
    let uv = uv_bounds.xy + unpack2x16unorm(words.w) * uv_bounds.zw;
    let offset = vertex.position - scene.centre;
    return Facet(
        clip,
        offset,
        vertex.normal,
        tint * linear_of(unpack4x8unorm(words.z).rgb),
        uv,
        offset,
        words.z >> 24u,
        own,
    );
}

// Either side of a triangle is lit.
fn shade_facet(facet: Facet, sunshine: f32) -> vec3f {
    let light = light_at(scene.centre + facet.offset, sunshine);
    let across = cross(normalize(dpdx(facet.plane) + 1e-20), normalize(dpdy(facet.plane) + 1e-20)) - 1e-9 * light.ray;
    let flat = faceForward(across, light.ray, across);
    let normal =
        normalize(select(faceForward(facet.normal, -flat, facet.normal) + 1e-6 * flat, flat, facet.flags >= IS_FLAT));
    var colour = facet.colour;
    @if(HAS_TEXTURES) {
        let layer = facet.flags % IS_FLAT;
        colour *= select(vec3f(1.0), textureSample(textures, smoothly, facet.uv, max(layer, 1u) - 1u).rgb, layer > 0u);
    }
    return lit(Material(saturate(colour), facet.own.x), normal, light);
}

struct Solid {
    @location(0) colour: vec4f,
    @location(1) nearness: vec4f,
}

fn solid_of(facet: Facet, colour: vec3f) -> Solid {
    return Solid(vec4f(colour, 1.0) * facet.own.z, vec4f(facet.clip.z, 1.0, 0.0, 1.0) * facet.own.z);
}
