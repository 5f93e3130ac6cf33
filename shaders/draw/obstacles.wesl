// A quad for each obstacle of a 2D world, shaded from its distance function. Each is drawn twice, first all the rims
// and then all the faces, so that those that overlap read as one.
//
// SHOWS_SEA: they are rocks under water. CASTS_SHADOW: only their shadows are drawn, far ones for the rims and near ones
// for the faces.

import package::base::solid::{Obstacle, cell_size_of, nearest_surface};
import package::base::space::{world, world_size};
import package::base::vector::largest;
import package::draw::noise::rough_noise;
import package::draw::obstacle_quad::{is_drawn, obstacle_of, quad_corner};
import package::draw::scene::{clip_position, corner_of, in_focal_plane, inside, paint, scene};
import package::draw::shallows::{SHADOW_OPACITY, crags, rock, shadow_colour, shadow_offset};

struct Patch {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) instance: u32,
}

// The radius of its rounding, and its height as a share of the water's depth.
fn bulge_of(obstacle: Obstacle) -> vec2f {
    let highest = 2.5 * length(shadow_offset(1.0));
    let radius = min(obstacle.radius + min(obstacle.half_size.x, obstacle.half_size.y), highest);
    return vec2f(radius, 1.2 * radius / highest);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Patch {
    let obstacle = obstacle_of(instance);
    var pixel = quad_corner(obstacle, index);
    @if(CASTS_SHADOW) {
        pixel += f32(is_drawn(obstacle)) * corner_of(index) * 2.0 * length(shadow_offset(bulge_of(obstacle).y)) * scene.focal;
    }
    return Patch(clip_position(pixel), instance);
}

// How far inside it a place is.
fn depth_in(obstacle: Obstacle, place: vec2f) -> f32 {
    return -nearest_surface(obstacle, place - obstacle.centre.xy).distance - 0.25 * cell_size_of(obstacle);
}

@fragment
fn fragment(piece: Patch) -> @location(0) vec4f {
    let obstacle = obstacle_of(piece.instance);
    let is_rim = piece.instance < world.obstacle_count;
    let place = (scene.centre + in_focal_plane(piece.position.xy)).xy;
    @if(CASTS_SHADOW) {
        let offset = shadow_offset(bulge_of(obstacle).y);
        let depth = depth_in(obstacle, place - f32(is_rim) * offset) / length(offset);
        return paint(shadow_colour(), SHADOW_OPACITY * smoothstep(-0.7, 0.3, depth));
    }
    @if(SHOWS_SEA && !CASTS_SHADOW) {
        let radius = bulge_of(obstacle).x;
        let depth = depth_in(obstacle, place) - 0.4 * radius * max(crags(place) - 0.35, 0.0);
        let slope = nearest_surface(obstacle, place - obstacle.centre.xy).normal * saturate(1.0 - depth / radius);
        // Each rock's top lies over the foot of every other.
        return paint(rock(place, slope), select(smoothstep(0.0, 0.5 * radius, depth), inside(depth * scene.focal), is_rim));
    }
    @if(!SHOWS_SEA) {
        let grain = rough_noise(place * 60.0 / largest(world_size()));
        let colour = scene.obstacle_colour * select(0.72 + 0.5 * grain, 1.35, is_rim);
        let depth = depth_in(obstacle, place) * scene.focal;
        return paint(saturate(colour), inside(depth - select(1.5 * scene.point, 0.0, is_rim)));
    }
}
