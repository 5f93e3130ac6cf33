// Balls, boxes and capsules, traced for each sample of a quad.
//
// HAS_LAKE, HAS_LAND: what is under them is left out. HOLDS_OUT: they cover their pixels with no colour.
// CASTS_SHADOW: they are drawn into the map of shadows.

import constants::{HAS_LAKE, HAS_LAND, HOLDS_OUT};
import package::base::solid::{Obstacle, cell_size_of, nearest_surface};
import package::draw::noise::rough_noise;
import package::draw::obstacle_quad::{is_drawn, obstacle_of, quad_corner};
import package::draw::scene::{clip_position, corner_of, linear_of, nearest_depth, ray_through, scene};
import package::lit::light::{Material, light_on, lit};
import package::lit::shadows::{clip_in_map, place_in_map, position_in_map, shadow_texel, sun_axes};
import package::lit::view::{seen_direction, viewer};

// In pixels, the least radius of a wire. One that is thinner is drawn fainter, or it would break into dots.
const THINNEST = 0.6;

struct Patch {
    @builtin(position) position: vec4f,
    // A pixel, or a place in the map of shadows.
    @location(0) @interpolate(perspective, sample) place: vec2f,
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
    if cell_size_of(obstacle) > 0.0 || !is_drawn(obstacle) {
        return Patch();
    }
    @if(CASTS_SHADOW) {
        let axes = sun_axes();
        let box = obstacle.half_size * mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2]));
        let half = (abs(obstacle.half_segment * axes) + box).xy + obstacle.radius + shadow_texel();
        let place = place_in_map(obstacle.centre + axes * vec3f(corner_of(index) * half, 0.0));
        return Patch(clip_in_map(place), place.xy, instance);
    }
    @if(!CASTS_SHADOW) {
        let pixel = quad_corner(obstacle, index);
        return Patch(clip_position(pixel), pixel, instance);
    }
}

struct Trace {
    // It is negative for a miss.
    travel: f32,
    normal: vec3f,
}

// A convex shape lies wholly behind the plane at its nearest point, so a ray can go straight to that plane. It counts as
// a hit within `close.x + close.y * travel`.
fn trace(obstacle: Obstacle, origin: vec3f, ray: vec3f, first_travel: f32, close: vec2f) -> Trace {
    let start = origin - obstacle.centre;
    var travel = first_travel;
    var surface = nearest_surface(obstacle, start + travel * ray);
    let is_outside = surface.distance > 0.0;
    for (
        var stride = 0u;
        stride < 24u && surface.distance > close.x + close.y * travel && dot(surface.normal, ray) < -1e-6;
        stride++
    ) {
        travel -= 0.9999 * surface.distance / dot(surface.normal, ray);
        surface = nearest_surface(obstacle, start + travel * ray);
    }
    return Trace(select(-1.0, travel, is_outside && surface.distance <= close.x + close.y * travel), surface.normal);
}

@if(CASTS_SHADOW) @fragment
fn fragment(piece: Patch) -> @builtin(frag_depth) f32 {
    let origin = position_in_map(vec3f(piece.place, 1.0));
    let close = vec2f(0.05 * min(shadow_texel().x, shadow_texel().y), 0.0);
    let found = trace(obstacle_of(piece.instance), origin, -scene.surroundings.to_sun, 0.0, close);
    if found.travel < 0.0 {
        discard;
    }
    return saturate(1.0 - found.travel / scene.surroundings.shadow_box[1].z);
}

// How far along a ray it passes nearest to a capsule's axis.
fn travel_to_axis(obstacle: Obstacle, ray: vec3f) -> f32 {
    let offset = obstacle.centre - viewer();
    let aside = obstacle.half_segment - ray * dot(obstacle.half_segment, ray);
    let along = clamp(-dot(offset, aside) / max(dot(aside, aside), 1e-30), -1.0, 1.0);
    return dot(offset + along * obstacle.half_segment, ray);
}

@if(!CASTS_SHADOW) @fragment
fn fragment(piece: Patch) -> Hit {
    var obstacle = obstacle_of(piece.instance);
    let through = ray_through(piece.place);
    let ray = seen_direction(through);
    let ahead = dot(through, scene.forward);
    var coverage = 1.0;
    if any(obstacle.half_segment != vec3f()) {
        let radius = max(obstacle.radius, THINNEST * travel_to_axis(obstacle, ray) * ahead / scene.focal);
        coverage = obstacle.radius / radius;
        obstacle.radius = radius;
    }
    let found = trace(obstacle, viewer(), ray, nearest_depth() / ahead, vec2f(0.0, 0.03 / scene.focal));
    let position = viewer() + found.travel * ray;
    if found.travel < 0.0 || ((HAS_LAKE || HAS_LAND) && position.y < scene.surroundings.water_level) {
        discard;
    }
    let offset = position - obstacle.centre;
    let grain = rough_noise((offset.xz + offset.y * vec2f(0.7, -0.6)) * 70.0 / scene.surroundings.sun_span);
    let material = Material(linear_of(scene.obstacle_colour) * (0.85 + 0.3 * grain), 0.06);
    let nearness = nearest_depth() / (found.travel * ahead);
    let colour = select(vec4f(lit(material, found.normal, light_on(position, found.normal)), 1.0), vec4f(), HOLDS_OUT);
    return Hit(colour * coverage, vec4f(nearness, 1.0, 0.0, 1.0) * coverage, nearness);
}
