// The guarantee that no boid enters an obstacle.

import constants::EDGES;
import package::base::solid::{BATCH, Surface, nearest_surface, obstacles};
import package::base::space::{Motion, apply_edges, offset_to, unit, world, world_size};
import package::base::types::OPEN;
import package::base::vector::{Vector, largest, narrow};
import package::step::anywhere::random_place;

// A move may cross this many edges of the world in one step, and stops at the next.
const LEGS = 16u;
const TRIES = 64u;

// Some 16 units in the last place.
const ROUNDING = 2e-6;

// How far boids stay from a surface: enough that rounding can't put them inside.
fn skin(position: Vector) -> f32 {
    return ROUNDING * max(largest(abs(position)), largest(world_size()));
}

// The skin for one obstacle. It is thicker far from the obstacle's centre, where rounding error is larger.
fn skin_of(index: u32, position: Vector, surface: Surface) -> f32 {
    let offset = position - narrow(obstacles.each[index].centre);
    return max(skin(position), ROUNDING * dot(abs(offset), abs(surface.normal)));
}

// Returns `index`, advanced past any batches of obstacles whose bounding box is beyond `reach`.
fn next_near(index: u32, position: Vector, reach: f32) -> u32 {
    var next = index;
    while next % BATCH == 0u && next < world.obstacle_count {
        let batch = obstacles.batches[next / BATCH];
        if all(abs(offset_to(narrow(batch.centre), position)) <= narrow(batch.half_size) * (1.0 + ROUNDING) + reach) {
            break;
        }
        next += BATCH;
    }
    return next;
}

fn surface_of(index: u32, position: Vector) -> Surface {
    return nearest_surface(obstacles.each[index], position - narrow(obstacles.each[index].centre));
}

// The shortest move out of the first obstacle that `position` is in, or within `skins` of; zero if there is none.
fn way_out(position: Vector, skins: f32) -> Vector {
    let reach = skins * skin(position);
    for (var index = next_near(0u, position, reach); index < world.obstacle_count; index = next_near(index + 1u, position, reach)) {
        let surface = surface_of(index, position);
        let thickness = skin_of(index, position, surface);
        if surface.distance <= skins * thickness {
            return surface.normal * (2.0 * thickness - surface.distance);
        }
    }
    return Vector();
}

// `position` if it is free, or else a free place: at the nearest surface, or failing that anywhere.
fn free_place(position: Vector, id: u32) -> Vector {
    var place = position;
    for (var tries = 1u; tries < TRIES; tries++) {
        let way = way_out(place, 0.0);
        if all(way == Vector()) {
            break;
        }
        place = select(apply_edges(Motion(place + way, Vector())).position, random_place(id, tries), tries % 4u == 0u);
    }
    return place;
}

// As much of a straight move as stays in front of every obstacle's nearest plane. It first slides along
// those that it would cross; one slide can undo another, so it then stops short of any that are left.
fn allowed_move(position: Vector, wanted: Vector) -> Vector {
    // A normal's own rounding adds up along the move.
    let drift = ROUNDING * length(wanted);
    var allowed = wanted;
    for (var round = 0u; round < 2u; round++) {
        let reach = length(allowed) + 2.0 * max(skin(position), drift);
        for (var index = next_near(0u, position, reach); index < world.obstacle_count; index = next_near(index + 1u, position, reach)) {
            let surface = surface_of(index, position);
            let approach = -dot(allowed, surface.normal);
            let room = surface.distance - f32(2u - round) * max(skin_of(index, position, surface), drift);
            if round == 0u {
                allowed += surface.normal * max(approach - room, 0.0);
            } else if approach > max(room, 0.0) {
                allowed *= max(room, 0.0) / approach;
            }
        }
    }
    return allowed;
}

// Moves for one step, in a leg for each edge of the world that is crossed.
fn move_among_obstacles(start: Motion, id: u32) -> Motion {
    var motion = Motion(free_place(start.position, id), start.velocity);
    var time = world.dt;
    for (var leg = 0u; leg < LEGS && time > 0.0; leg++) {
        let wanted = motion.velocity * time;
        let allowed = allowed_move(motion.position, wanted);
        if any(allowed != wanted) {
            // The boid keeps its speed and heads the way it slid, or reverses if it was blocked.
            motion.velocity = select(unit(allowed) * length(motion.velocity), -motion.velocity, dot(allowed, allowed) < 1e-4 * dot(wanted, wanted));
        }
        let end = motion.position + allowed;
        if EDGES == OPEN || all((end >= Vector()) & (end < world_size())) {
            return apply_edges(Motion(end, motion.velocity));
        }
        let to_edge = select(motion.position, world_size() - motion.position, allowed > Vector());
        let share = clamp(-largest(-select(Vector(1.0), to_edge / max(abs(allowed), Vector(1e-18)), allowed != Vector())), 0.0, 1.0);
        // Go just past the edge, so that `apply_edges` wraps or reflects the boid.
        let past = min(share + 0.25 * skin(motion.position) / max(largest(abs(allowed)), 1e-18), 1.0);
        let crossed = apply_edges(Motion(motion.position + past * allowed, motion.velocity));
        // In the wedge between an edge and an obstacle, repeated tiny reflections would push a boid through the skin.
        if any(way_out(crossed.position, 0.5) != Vector()) {
            return Motion(motion.position, -motion.velocity);
        }
        motion = crossed;
        time *= select(1.0 - past, 0.0, any(allowed != wanted));
    }
    return motion;
}
