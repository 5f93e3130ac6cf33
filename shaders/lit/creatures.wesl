// An instance of a species' model for each of its near boids.
//
// SPECIES: which one.

import constants::SPECIES;
import package::base::texels::texel;
import package::draw::batching::MeshCall;
import package::draw::scene::scene;
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::light::light_at;
import package::lit::model::{
    FIRST_CLIP, Facet, Solid, Vertex, face_of, facet_of, model, shade_facet, solid_of, vertex_in,
};
import package::lit::posed::{Pose, hidden_of, pose_of, standing};
import package::lit::view::clip_of;
import package::supplied::columns::rows;

const MOVING = 0u;
const GLIDING = 1u;
const SITTING = 2u;
const DIVING = 3u;

var<storage> listed: array<u32>;
var<storage> mesh_calls: array<MeshCall>;

fn between(first: Vertex, second: Vertex, share: f32) -> Vertex {
    return Vertex(mix(first.position, second.position, share), mix(first.normal, second.normal, share));
}

// `phase` goes from 0 to 1 through the clip, which loops.
fn in_clip(clip: u32, phase: f32, index: u32) -> Vertex {
    let frames = texel(model, FIRST_CLIP + clip).xy;
    let time = phase * f32(frames.y);
    let first = vertex_in(frames.x + u32(time) % frames.y, index);
    return between(first, vertex_in(frames.x + (u32(time) + 1u) % frames.y, index), fract(time));
}

// The clips besides the beat play by the clock, and each boid is at its own place in them.
fn by_clock(clip: u32, slot: u32, index: u32) -> Vertex {
    let rate = bitcast<f32>(texel(model, FIRST_CLIP + clip).z);
    return in_clip(clip, fract(scene.seconds * rate + f32(rows[slot] % 4096u) * 0.618034), index);
}

fn posed_vertex(pose: Pose, slot: u32, index: u32) -> Vertex {
    var own = in_clip(MOVING, pose.phase, index);
    if pose.amplitude < 1.0 {
        own = between(by_clock(GLIDING, slot, index), own, pose.amplitude);
    }
    if pose.fold + pose.tuck > 0.0 {
        own = between(own, by_clock(select(DIVING, SITTING, pose.fold > 0.0), slot, index), pose.fold + pose.tuck);
    }
    return own;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Facet {
    let slot = listed[mesh_calls[SPECIES].first_entry + instance];
    let body = scene.surroundings.bodies[SPECIES];
    let pose = pose_of(slot, SPECIES);
    let figure = standing(figure_of(slot), pose);
    let own = posed_vertex(pose, slot, index);
    let position = figure.position + pose.axes * (own.position * body.scale * figure.size);
    let normal = pose.axes * (own.normal * body.scale.x / max(body.scale, vec3f(1e-18)));
    let manner = vec4f(body.shine, pose.sunshine, detail_of(figure, hidden_of(slot)).mesh);
    return facet_of(index, Vertex(position, normal), clip_of(position), pose.material.colour * body.per_colour, manner);
}

@fragment
fn fragment(facet: Facet) -> Solid {
    return solid_of(facet, shade_facet(facet, face_of(facet), light_at(scene.centre + facet.offset, facet.own.yz)));
}
