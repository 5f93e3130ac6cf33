// A terrain, under which no boid starts again. It matches src/scenario/shapes/ground.rs.
//
// GROUND: its place among the obstacles.

import constants::GROUND;
import package::base::obstacle_tree::{first_near, next_near, obstacle_in};
import package::base::solid::{Obstacle, nearest_surface};
import package::base::space::world_size;
import package::step::anywhere::random_place;
import package::step::obstacles::{TRIES, free_place};

const STRIDES = 128u;

// Whether the way straight up or down from `start` meets it.
fn meets(ground: Obstacle, start: vec3f, direction: f32) -> bool {
    var offset = start - ground.centre;
    for (var stride = 0u; stride < STRIDES && direction * offset.y <= ground.half_size.y; stride++) {
        let distance = nearest_surface(ground, offset).distance;
        if distance <= ground.radius / 8.0 {
            return true;
        }
        offset.y += direction * max(distance, ground.radius);
    }
    return false;
}

fn is_buried(place: vec3f) -> bool {
    let reach = world_size().y;
    for (var leaf = first_near(place, reach); leaf != 0u; leaf = next_near(leaf, place, reach)) {
        let ground = obstacle_in(leaf);
        if ground.index == GROUND {
            let touches = nearest_surface(ground, place - ground.centre).distance <= ground.radius / 8.0;
            return touches || (meets(ground, place, 1.0) && !meets(ground, place, -1.0));
        }
    }
    return false;
}

// `first` if it is in the open, or else another place that is.
fn above_ground(first: vec3f, id: u32) -> vec3f {
    var place = first;
    for (var tries = TRIES; tries < 2u * TRIES && is_buried(place); tries++) {
        place = free_place(random_place(id, tries), id);
    }
    return place;
}
