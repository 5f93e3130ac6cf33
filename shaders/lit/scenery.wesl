// An instance of a model for each obstacle that is made of it.
//
// IS_COLOURED: it has colours of its own. HAS_LAKE, HAS_LAND: what is under them is left out.
// HOLDS_OUT: it covers its pixels with no colour. CASTS_SHADOW: it is drawn into the map of shadows.

import constants::{HAS_LAKE, HAS_LAND, HOLDS_OUT, IS_COLOURED};
import package::base::rotation::rotated;
import package::base::texels::texel;
import package::draw::scene::{linear_of, scene};
import package::lit::light::light_on;
import package::lit::model::{
    Facet, Solid, Vertex, cut, face_of, facet_of, model_centre, paint_of, shade_facet, solid_of, vertex_in,
};
import package::lit::shadows::{clip_in_map, place_in_map};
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
    @if(CASTS_SHADOW) let clip = clip_in_map(place_in_map(position));
    @if(!CASTS_SHADOW) let clip = clip_of(position);
    return facet_of(index, Vertex(position, rotated(rotation, own.normal)), clip, tint, vec4f(0.04, 1.0, 1.0, 1.0));
}

@if(CASTS_SHADOW) @fragment
fn fragment(facet: Facet) {
    cut(paint_of(facet));
}

@if(!CASTS_SHADOW) @fragment
fn fragment(facet: Facet) -> Solid {
    let position = scene.centre + facet.offset;
    let face = face_of(facet);
    let solid = solid_of(facet, shade_facet(facet, face, light_on(position, face)));
    if (HAS_LAKE || HAS_LAND) && position.y < scene.surroundings.water_level {
        discard;
    }
    return Solid(select(solid.colour, vec4f(), HOLDS_OUT), solid.nearness);
}
