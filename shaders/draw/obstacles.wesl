// A quad for each obstacle, shaded from its distance function. In 2D each is drawn twice, first all the rims
// and then all the faces, so that those that overlap read as one. In 3D they are like smoked glass.

import package::base::obstacle_tree::obstacle_in;
import package::base::solid::{Obstacle, cell_size_of, nearest_surface};
import package::base::space::{world, world_size};
import package::base::vector::{DIMENSIONS, largest, narrow, widen};
import package::draw::noise::rough_noise;
import package::draw::scene::{
    clip_position, corner_of, eye, in_focal_plane, inside, nearest_depth, paint, project, ray_through, scene,
};

struct Patch {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) instance: u32,
}

fn obstacle_of(instance: u32) -> Obstacle {
    return obstacle_in(world.obstacle_leaves + instance % world.obstacle_count);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Patch {
    let obstacle = obstacle_of(instance);
    let half = widen(narrow(abs(obstacle.half_segment) + obstacle.half_size + obstacle.radius));
    var low = scene.size;
    var high = vec2f();
    for (var corner = 0u; corner < 8u; corner++) {
        let at = project(obstacle.centre + half * (vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1)) * 2.0 - 1.0));
        low = min(low, at.xy - 1.0);
        high = max(high, at.xy + 1.0);
    }
    return Patch(clip_position(clamp(select(low, high, corner_of(index) > vec2f()), vec2f(), scene.size)), instance);
}

fn flat_obstacle(obstacle: Obstacle, pixel: vec2f, is_rim: bool) -> vec4f {
    let place = scene.centre + in_focal_plane(pixel);
    let depth = -(nearest_surface(obstacle, narrow(place - obstacle.centre)).distance + 0.25 * cell_size_of(obstacle)) * scene.focal;
    let grain = rough_noise(place.xy * 60.0 / largest(world_size()));
    let colour = scene.obstacle_colour * select(0.72 + 0.5 * grain, 1.35, is_rim);
    return paint(saturate(colour), inside(depth - select(1.5 * scene.point, 0.0, is_rim)));
}

// Marches along the ray, and notes how near it comes in pixels, which gives a smooth silhouette.
fn solid_obstacle(obstacle: Obstacle, pixel: vec2f) -> vec4f {
    let ray = ray_through(pixel);
    let start = eye() - obstacle.centre;
    var travel = nearest_depth();
    var miss = 1e9;
    var normal = vec3f();
    let farthest = length(start) + length(obstacle.half_size);
    for (var stride = 0u; stride < 96u && miss > 0.05; stride++) {
        let surface = nearest_surface(obstacle, narrow(start + travel * ray));
        let pixels = surface.distance * scene.focal / travel;
        // A ray that has begun to leave a convex shape never comes back to it.
        if select(pixels > miss + 2.0, travel > farthest, cell_size_of(obstacle) > 0.0) {
            break;
        }
        normal = select(normal, widen(surface.normal), pixels < miss);
        miss = min(miss, pixels);
        travel += surface.distance;
    }
    let light = 0.85 + 0.45 * dot(normal, normalize(vec3f(-0.3, 0.85, 0.45)));
    return paint(saturate(scene.obstacle_colour * light), 0.7 * saturate(1.0 - miss));
}

@fragment
fn fragment(piece: Patch) -> @location(0) vec4f {
    let obstacle = obstacle_of(piece.instance);
    if DIMENSIONS == 2u {
        return flat_obstacle(obstacle, piece.position.xy, piece.instance < world.obstacle_count);
    }
    return solid_obstacle(obstacle, piece.position.xy);
}
