// Reads a model, which src/render/model.rs packs, and shades its triangles.
//
// HAS_TEXTURES: it has any. HAS_CUT_OUTS: they cut some of it away.

import package::base::octahedron::unfolded;
import package::base::texels::texel;
import package::draw::scene::{linear_of, scene};
import package::lit::light::{Light, Material, hazed, lit};
import package::lit::sampling::smoothly;
import package::lit::view::viewer;

// A header that ends with a texel for each of four clips, and then one for each vertex of each frame.
var model: texture_2d<u32>;
var textures: texture_2d_array<f32>;

const FIRST_CLIP = 3u;
const HEADER = 7u;
// Flags beside a vertex's texture, which counts from 1.
const GLOWS = 64u;
const IS_FLAT = 128u;
// A little under a half, so that fine feathers and leaves last in the smaller levels of a texture.
const CUTOFF = 0.4;

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

// Of the box round its triangles.
fn model_centre() -> vec3f {
    return bitcast<vec3f>(texel(model, 0u).xyz);
}

fn vertex_in(frame: u32, index: u32) -> Vertex {
    let words = texel(model, HEADER + frame * texel(model, 0u).w + index);
    let position = vec3f(unpack2x16snorm(words.x), unpack2x16snorm(words.y).x);
    let normal = unfolded(unpack4x8snorm(words.y).zw);
    return Vertex(model_centre() + position * bitcast<vec3f>(texel(model, 1u).xyz), normal);
}

struct Facet {
    @builtin(position) clip: vec4f,
    // From `scene.centre`.
    @location(0) @interpolate(perspective, centroid) offset: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    // To cut for each sample smooths the edges, as it does a triangle's.
    @if(HAS_CUT_OUTS) @location(3) @interpolate(perspective, sample) uv: vec2f,
    @if(!HAS_CUT_OUTS) @location(3) uv: vec2f,
    // The offset again. Derivatives need it at the pixels' centres.
    @location(4) plane: vec3f,
    @location(5) @interpolate(flat, either) flags: u32,
    // Its shine, a boid's sunshine, and its opacity.
    @location(6) @interpolate(flat, either) own: vec4f,
}

// `vertex` is in the world, and `tint` multiplies its colour.
fn facet_of(index: u32, vertex: Vertex, clip: vec4f, tint: vec3f, own: vec4f) -> Facet {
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

// Alpha is below CUTOFF where it is cut away.
fn paint_of(facet: Facet) -> vec4f {
    var paint = vec4f(facet.colour, 1.0);
    @if(HAS_TEXTURES) {
        let layer = facet.flags % GLOWS;
        paint *= select(vec4f(1.0), textureSample(textures, smoothly, facet.uv, max(layer, 1u) - 1u), layer > 0u);
    }
    return paint;
}

fn cut(paint: vec4f) {
    @if(HAS_CUT_OUTS) if paint.a < CUTOFF {
        discard;
    }
}

// The normal of its triangle, on the side that is seen.
fn face_of(facet: Facet) -> vec3f {
    let ray = normalize(scene.centre + facet.offset - viewer() + 1e-20);
    let across = cross(normalize(dpdx(facet.plane) + 1e-20), normalize(dpdy(facet.plane) + 1e-20)) - 1e-9 * ray;
    return normalize(faceForward(across, ray, across));
}

// Either side of a triangle is lit.
fn shade_facet(facet: Facet, face: vec3f, light: Light) -> vec3f {
    let paint = paint_of(facet);
    cut(paint);
    let curved = normalize(faceForward(facet.normal, -face, facet.normal) + 1e-6 * face);
    let shaded = lit(Material(saturate(paint.rgb), facet.own.x), select(curved, face, facet.flags >= IS_FLAT), light);
    return select(shaded, hazed(paint.rgb, light), (facet.flags & GLOWS) != 0u);
}

struct Solid {
    @location(0) colour: vec4f,
    @location(1) nearness: vec4f,
}

fn solid_of(facet: Facet, colour: vec3f) -> Solid {
    return Solid(vec4f(colour, 1.0) * facet.own.w, vec4f(facet.clip.z, 1.0, 0.0, 1.0) * facet.own.w);
}
