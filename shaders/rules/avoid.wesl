// Steers along and away from the obstacle surface that the boid is closest to hitting.

import package::base::solid::{nearest_surface, obstacles};
import package::base::space::{offset_to, unit, world};
import package::base::vector::{Vector, narrow, perpendicular};
import package::step::boid::Boid;
import package::step::obstacles::next_near;
import package::supplied::parameters::parameters;

fn force(boid: Boid) -> Vector {
    let speed = length(boid.velocity);
    let range = speed * world.dt * parameters.avoid_lookahead;
    var most_urgent = 0.0;
    var normal = Vector();
    for (var index = next_near(0u, boid.position, range); index < world.obstacle_count; index = next_near(index + 1u, boid.position, range)) {
        let obstacle = obstacles.each[index];
        let surface = nearest_surface(obstacle, offset_to(narrow(obstacle.centre), boid.position));
        let closeness = 1.0 - max(surface.distance, 0.0) / max(range, 1e-18);
        // Flying along a surface still counts a little, so that boids keep their distance.
        let urgency = max(closeness, 0.0) * (0.15 * closeness - dot(boid.heading, surface.normal));
        if urgency > most_urgent {
            most_urgent = urgency;
            normal = surface.normal;
        }
    }
    if most_urgent == 0.0 {
        return Vector();
    }
    let along = boid.heading - dot(boid.heading, normal) * normal;
    let tangent = select(unit(along), perpendicular(normal), dot(along, along) < 1e-8);
    return min(parameters.avoid_weight * most_urgent * 5.0 * speed / range, 1.0 / world.dt) * speed * (tangent + normal);
}
