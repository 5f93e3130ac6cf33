// An instance of a species' model for each of its near boids.
//
// SPECIES: which one.

import constants::SPECIES;
import package::draw::batching::MeshCall;
import package::draw::scene::scene;
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::model::{Facet, Solid, Vertex, facet_of, frame_count, shade_facet, solid_of, vertex_in};
import package::lit::posed::{hidden_of, pose_of};
import package::lit::view::clip_of;

var<storage> listed: array<u32>;
var<storage> mesh_calls: array<MeshCall>;

fn between(first: Vertex, second: Vertex, share: f32) -> Vertex {
    return Vertex(mix(first.position, second.position, share), mix(first.normal, second.normal, share));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Facet {
    let slot = listed[mesh_calls[SPECIES].first_entry + instance];
    let body = scene.surroundings.bodies[SPECIES];
    let figure = figure_of(slot);
    let pose = pose_of(slot, SPECIES);

    // Frame 0 is at rest, and the others loop.
    let frames = frame_count() - 1u;
    let time = pose.phase * f32(frames);
    let beating = between(
        vertex_in(1u + u32(time) % frames, index),
        vertex_in(1u + (u32(time) + 1u) % frames, index),
        fract(time),
    );
    let own = between(vertex_in(0u, index), beating, pose.amplitude);

    let position = figure.position + pose.axes * (own.position * body.scale * figure.size);
    let normal = pose.axes * (own.normal * body.scale.x / max(body.scale, vec3f(1e-18)));
    let manner = vec3f(body.shine, pose.sunshine, detail_of(figure, hidden_of(slot)).mesh);
    return facet_of(index, Vertex(position, normal), clip_of(position), pose.material.colour * body.per_colour, manner);
}

@fragment
fn fragment(facet: Facet) -> Solid {
    return solid_of(facet, shade_facet(facet, facet.own.y));
}
