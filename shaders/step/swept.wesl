// An obstacle that has moved since the last step pushes aside those in its way, however thin or fast it is. As the
// obstacle sees it, the boid makes the opposite move, and slides along whatever it meets.

import package::base::obstacle_tree::{earlier_obstacle_in, first_near, next_near, obstacle_in};
import package::base::rotation::{rotated, rotated_back};
import package::base::vector::{Vector, narrow, widen};
import package::step::contact::{MARCHES, contact_with, stride_from};

// How far a point would have gone had it been fixed to the obstacle.
fn shift_at(leaf: u32, position: Vector) -> Vector {
    let earlier = earlier_obstacle_in(leaf);
    let now = obstacle_in(leaf);
    let offset = widen(position) - earlier.centre;
    let along = dot(offset, earlier.half_segment) / max(dot(earlier.half_segment, earlier.half_segment), 1e-30);
    var shift = now.centre - earlier.centre + clamp(along, -1.0, 1.0) * (now.half_segment - earlier.half_segment);
    @if(HAS_DISTANCE_FIELDS)
    if any(now.distances.rotation != earlier.distances.rotation)
        || (now.distances.cells.x != 0u && now.radius != earlier.radius) {
        shift += rotated(now.distances.rotation, rotated_back(earlier.distances.rotation, offset))
            * (now.radius / earlier.radius) - offset;
    }
    return narrow(shift);
}

fn pushed_by(leaf: u32, position: Vector, shift: Vector) -> Vector {
    var place = position + shift;
    var rest = -shift;
    var is_touched = false;
    for (var march = 0u; march < MARCHES && any(rest != Vector()); march++) {
        let contact = contact_with(leaf, place);
        let room = max(contact.distance - 2.0 * contact.skin, 0.0);
        let approach = -dot(rest, contact.normal);
        var share = 1.0;
        if approach > room && room <= 0.01 * length(shift) + contact.give {
            rest += (approach - room) * contact.normal;
            is_touched = true;
        } else if approach > room {
            share = room / approach;
        }
        if contact.give > 0.0 {
            share = min(share, stride_from(contact) / max(length(rest), 1e-30));
        }
        place += share * rest;
        rest *= 1.0 - share;
    }
    return select(position, place, is_touched);
}

fn swept(position: Vector) -> Vector {
    var place = position;
    for (var leaf = first_near(position, 0.0); leaf != 0u; leaf = next_near(leaf, position, 0.0)) {
        place = pushed_by(leaf, place, shift_at(leaf, place));
    }
    return place;
}
