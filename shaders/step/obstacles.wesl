// The guarantee that no boid enters an obstacle.
//
// OBSTACLES_MOVE: the timeline moves some.

import package::base::obstacle_tree::{first_near, next_near};
import package::base::space::{Motion, apply_edges, open_axes, unit, world, world_size};
import package::base::types::NONE;
import package::base::vector::{Vector, largest};
import package::step::anywhere::random_place;
import package::step::contact::{ROUNDING, contact_with, marched_share, skin};
@if(OBSTACLES_MOVE) import package::step::swept::swept;

// A move may cross this many edges of the world in one step, and stops at the next.
const LEGS = 16u;
const TRIES = 64u;
// A move may slide along this many obstacles, and stops short of any more.
const SLIDES = 16u;

// No obstacle is nearer than this to where the boid starts. A rule that has searched there already may set it.
var<private> clearance_squared: f32;

// The shortest move out of the first obstacle that `position` is in, or within `skins` of; zero if there is none.
fn way_out(position: Vector, skins: f32) -> Vector {
    let reach = skins * skin(position);
    var first = NONE;
    var way = Vector();
    for (var leaf = first_near(position, reach); leaf != 0u; leaf = next_near(leaf, position, reach)) {
        let contact = contact_with(leaf, position);
        if contact.distance + 1.5 * contact.give <= skins * contact.skin && contact.index < first {
            first = contact.index;
            way = contact.normal * (2.0 * contact.skin - contact.distance);
        }
    }
    return way;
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

// How a move has to change to stay in front of one obstacle.
struct Slide {
    index: u32,
    correction: Vector,
}

fn slide_reach(position: Vector, wanted: Vector, drift: f32) -> f32 {
    return length(wanted) + 2.0 * max(skin(position), drift);
}

// The first obstacle in the scenario's order, from `start` on, that holds `position` or whose nearest plane the move
// would cross. A distance field is one as soon as the move might reach it.
fn next_slide(position: Vector, wanted: Vector, drift: f32, start: u32) -> Slide {
    let reach = slide_reach(position, wanted, drift);
    var slide = Slide(NONE, Vector());
    for (var leaf = first_near(position, reach); leaf != 0u; leaf = next_near(leaf, position, reach)) {
        let contact = contact_with(leaf, position);
        let excess = -dot(wanted, contact.normal) - (contact.distance - 2.0 * max(contact.skin, drift));
        let is_near = contact.distance <= select(0.0, reach, contact.give > 0.0);
        if (excess > 0.0 || is_near) && contact.index >= start && contact.index < slide.index {
            slide = Slide(contact.index, contact.normal * max(excess, 0.0));
        }
    }
    return slide;
}

// The share of a move that stays in front of every obstacle's nearest plane.
fn clear_share(position: Vector, wanted: Vector, drift: f32) -> f32 {
    let reach = length(wanted) + max(skin(position), drift);
    var share = 1.0;
    for (var leaf = first_near(position, reach); leaf != 0u; leaf = next_near(leaf, position, reach)) {
        let contact = contact_with(leaf, position);
        let approach = -dot(wanted, contact.normal);
        let room = max(contact.distance - max(contact.skin, drift), 0.0);
        if contact.give > 0.0 {
            share = min(share, marched_share(leaf, position, wanted, contact));
        } else if approach > room {
            share = min(share, room / approach);
        }
    }
    return share;
}

// As much of a straight move as stays in front of every obstacle's nearest plane. It first slides along
// those that it would cross; one slide can undo another, so it then stops short of any that are left.
fn allowed_move(position: Vector, wanted: Vector) -> Vector {
    // A normal's own rounding adds up along the move.
    let drift = ROUNDING * length(wanted);
    var allowed = wanted;
    var start = 0u;
    for (var slides = 0u; slides < SLIDES; slides++) {
        let slide = next_slide(position, allowed, drift, start);
        if slide.index == NONE {
            break;
        }
        allowed += slide.correction;
        start = slide.index + 1u;
    }
    if start > 0u {
        allowed *= clear_share(position, allowed, drift);
    }
    return allowed;
}

fn crosses_no_edge(end: Vector) -> bool {
    return all(open_axes() | ((end >= Vector()) & (end < world_size())));
}

// Moves for one step, in a leg for each edge of the world that is crossed.
fn move_in_legs(start: Motion, id: u32) -> Motion {
    var motion = Motion(free_place(start.position, id), start.velocity);
    var time = world.dt;
    for (var leg = 0u; leg < LEGS && time > 0.0; leg++) {
        let wanted = motion.velocity * time;
        let allowed = allowed_move(motion.position, wanted);
        if any(allowed != wanted) {
            // The boid keeps its speed and heads the way it slid, or reverses if it was blocked.
            motion.velocity = select(
                unit(allowed) * length(motion.velocity),
                -motion.velocity,
                dot(allowed, allowed) < 1e-4 * dot(wanted, wanted),
            );
        }
        let end = motion.position + allowed;
        if crosses_no_edge(end) {
            return apply_edges(Motion(end, motion.velocity));
        }
        let to_edge = select(motion.position, world_size() - motion.position, allowed > Vector());
        let meets_edge = !open_axes() & (allowed != Vector());
        let share =
            clamp(-largest(-select(Vector(1.0), to_edge / max(abs(allowed), Vector(1e-18)), meets_edge)), 0.0, 1.0);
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

fn meets_nothing(position: Vector, wanted: Vector) -> bool {
    let drift = ROUNDING * length(wanted);
    let reach = slide_reach(position, wanted, drift);
    return reach * reach < clearance_squared || next_slide(position, wanted, drift, 0u).index == NONE;
}

fn move_among_obstacles(given: Motion, id: u32) -> Motion {
    @if(OBSTACLES_MOVE) let start = apply_edges(Motion(swept(given.position), given.velocity));
    @if(!OBSTACLES_MOVE) let start = given;
    let wanted = start.velocity * world.dt;
    var motion = Motion(start.position + wanted, start.velocity);
    if meets_nothing(start.position, wanted) && crosses_no_edge(motion.position) {
        motion = apply_edges(motion);
    } else {
        motion = move_in_legs(start, id);
    }
    return motion;
}
