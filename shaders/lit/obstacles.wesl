// Balls, boxes and capsules, traced for each sample of a quad.
//
// HAS_LAKE: what is under water is left out. HOLDS_OUT: they cover their pixels with no colour.

import constants::{HAS_LAKE, HOLDS_OUT};
import package::base::solid::{cell_size_of, nearest_surface};
import package::draw::noise::rough_noise;
import package::draw::obstacle_quad::{obstacle_of, quad_corner};
import package::draw::scene::{clip_position, linear_of, nearest_depth, ray_through, scene};
import package::lit::light::{Material, light_at, lit};
import package::lit::shade::sunshine_at;
import package::lit::view::{seen_direction, viewer};

struct Patch {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(perspective, sample) pixel: vec2f,
    @location(1) @interpolate(flat, either) instance: u32,
}

struct Hit {
    @location(0) colour: vec4f,
    @location(1) nearness: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Patch {
    let obstacle = obstacle_of(instance);
    // A distance field is drawn from its triangles.
    let pixel = select(quad_corner(obstacle, index), vec2f(), cell_size_of(obstacle) > 0.0);
    return Patch(clip_position(pixel), pixel, instance);
}

// A convex shape lies wholly behind the plane at its nearest point, so a ray can go straight to that plane.
@fragment
fn fragment(piece: Patch) -> Hit {
    let obstacle = obstacle_of(piece.instance);
    let through = ray_through(piece.pixel);
    let ray = seen_direction(through);
    let start = viewer() - obstacle.centre;
    let ahead = dot(through, scene.forward);
    var travel = nearest_depth() / ahead;
    var surface = nearest_surface(obstacle, start + travel * ray);
    let is_outside = surface.distance > 0.0;
    let close = 0.03 / scene.focal;
    for (
        var stride = 0u;
        stride < 24u && surface.distance > close * travel && dot(surface.normal, ray) < -1e-6;
        stride++
    ) {
        travel -= 0.9999 * surface.distance / dot(surface.normal, ray);
        surface = nearest_surface(obstacle, start + travel * ray);
    }
    let offset = start + travel * ray;
    let position = obstacle.centre + offset;
    if !is_outside || surface.distance > close * travel || (HAS_LAKE && position.y < scene.surroundings.water_level) {
        discard;
    }
    let grain = rough_noise((offset.xz + offset.y * vec2f(0.7, -0.6)) * 70.0 / scene.surroundings.sun_span);
    let material = Material(linear_of(scene.obstacle_colour) * (0.85 + 0.3 * grain), 0.06);
    let nearness = nearest_depth() / (travel * ahead);
    let colour = lit(material, surface.normal, light_at(position, sunshine_at(position)));
    return Hit(select(vec4f(colour, 1.0), vec4f(), HOLDS_OUT), vec4f(nearness, 1.0, 0.0, 1.0), nearness);
}
