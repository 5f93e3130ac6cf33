// A quad for each obstacle of a 2D world, shaded from its distance function. Each is drawn twice, first all the rims
// and then all the faces, so that those that overlap read as one.

import package::base::solid::{cell_size_of, nearest_surface};
import package::base::space::{world, world_size};
import package::base::vector::{largest, narrow};
import package::draw::noise::rough_noise;
import package::draw::obstacle_quad::{obstacle_of, quad_corner};
import package::draw::scene::{clip_position, in_focal_plane, inside, paint, scene};

struct Patch {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) instance: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Patch {
    return Patch(clip_position(quad_corner(obstacle_of(instance), index)), instance);
}

@fragment
fn fragment(piece: Patch) -> @location(0) vec4f {
    let obstacle = obstacle_of(piece.instance);
    let is_rim = piece.instance < world.obstacle_count;
    let place = scene.centre + in_focal_plane(piece.position.xy);
    let depth = -(nearest_surface(obstacle, narrow(place - obstacle.centre)).distance + 0.25 * cell_size_of(obstacle))
        * scene.focal;
    let grain = rough_noise(place.xy * 60.0 / largest(world_size()));
    let colour = scene.obstacle_colour * select(0.72 + 0.5 * grain, 1.35, is_rim);
    return paint(saturate(colour), inside(depth - select(1.5 * scene.point, 0.0, is_rim)));
}
