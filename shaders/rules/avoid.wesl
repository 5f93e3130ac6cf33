// Steers along and away from the obstacle surface that the boid is closest to hitting.

import package::base::obstacle_tree::{first_near, gap_squared, next_near, obstacle_in};
import package::base::solid::nearest_surface;
import package::base::space::{NOWHERE, offset_to, unit, world};
import package::base::vector::{Vector, narrow, perpendicular};
import package::step::boid::Boid;
import package::step::obstacles::clearance_squared;
import package::supplied::parameters::{avoid_weight, parameters};

// Flying along a surface still counts this much, so that boids keep their distance.
const ALONGSIDE = 0.15;

fn force(boid: Boid) -> Vector {
    let speed = length(boid.velocity);
    let range = speed * world.dt * parameters.avoid_lookahead;
    var most_urgent = 0.0;
    var chosen = 0u;
    var normal = Vector();
    var reach = range;
    var least_gap_squared = NOWHERE;
    for (var leaf = first_near(boid.position, reach); leaf != 0u; leaf = next_near(leaf, boid.position, reach)) {
        least_gap_squared = min(least_gap_squared, gap_squared(leaf, boid.position));
        let obstacle = obstacle_in(leaf);
        let surface = nearest_surface(obstacle, offset_to(narrow(obstacle.centre), boid.position));
        let closeness = 1.0 - max(surface.distance, 0.0) / max(range, 1e-18);
        let urgency = max(closeness, 0.0) * (ALONGSIDE * closeness - dot(boid.heading, surface.normal));
        if urgency > most_urgent || (urgency == most_urgent && obstacle.index < chosen) {
            most_urgent = urgency;
            chosen = obstacle.index;
            normal = surface.normal;
            // Anything farther is less urgent, even head on.
            reach = range * (1.0 - urgency / (1.001 + ALONGSIDE));
        }
    }
    clearance_squared = min(least_gap_squared, reach * reach);
    if most_urgent == 0.0 {
        return Vector();
    }
    let along = boid.heading - dot(boid.heading, normal) * normal;
    let tangent = select(unit(along), perpendicular(normal), dot(along, along) < 1e-8);
    return min(avoid_weight(boid.id) * most_urgent * 5.0 * speed / range, 1.0 / world.dt) * speed * (tangent + normal);
}
