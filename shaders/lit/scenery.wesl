// An instance of a model for each obstacle that is made of it.
//
// IS_COLOURED: it has colours of its own. HAS_LAKE: what is under water is left out.
// HOLDS_OUT: it covers its pixels with no colour.

import constants::{HAS_LAKE, HOLDS_OUT, IS_COLOURED};
import package::base::rotation::rotated;
import package::base::texels::texel;
import package::draw::scene::{linear_of, scene};
import package::lit::model::{Facet, Solid, Vertex, facet_of, model_centre, shade_facet, solid_of, vertex_in};
import package::lit::shade::sunshine_at;
import package::lit::view::clip_of;

// For each obstacle its centre and scale, and then its rotation.
var placements: texture_2d<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Facet {
    let place = bitcast<vec4f>(texel(placements, 2u * instance));
    let rotation = bitcast<vec4f>(texel(placements, 2u * instance + 1u));
    let own = vertex_in(0u, index);
    let position = place.xyz + place.w * rotated(rotation, own.position - model_centre());
    let tint = select(linear_of(scene.obstacle_colour), vec3f(1.0), IS_COLOURED);
    return facet_of(
        index,
        Vertex(position, rotated(rotation, own.normal)),
        clip_of(position),
        tint,
        vec3f(0.04, 1.0, 1.0),
    );
}

@fragment
fn fragment(facet: Facet) -> Solid {
    let position = scene.centre + facet.offset;
    let solid = solid_of(facet, shade_facet(facet, sunshine_at(position)));
    if HAS_LAKE && position.y < scene.surroundings.water_level {
        discard;
    }
    return Solid(select(solid.colour, vec4f(), HOLDS_OUT), solid.nearness);
}
