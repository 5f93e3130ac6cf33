// Turning back towards the roost, and a spring to its height.

import package::base::level::{UP, right_of};
import package::base::space::offset_to;
import package::base::vector::{Vector, narrow, widen};
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

// The turn comes in over this share of the radius, so that a flock's front doesn't tear away from the rest.
const FRINGE = 0.5;

fn force(boid: Boid) -> Vector {
    let offset = widen(offset_to(boid.position, narrow(parameters.roost_centre)));
    let below = dot(offset, UP);
    let inward = offset - below * UP;
    let distance = length(inward);
    let right = right_of(widen(boid.heading));
    let away = 0.5 - 0.5 * dot(inward, cross(UP, right)) / max(distance, 1e-18);
    let turn = parameters.roost_weight * away * saturate((distance / parameters.roost_radius - 1.0) / FRINGE);
    let rise = parameters.roost_level * below - 2.0 * sqrt(parameters.roost_level) * dot(widen(boid.velocity), UP);
    return narrow(select(-turn, turn, dot(inward, right) >= 0.0) * right + rise * UP);
}
