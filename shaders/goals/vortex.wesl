// Steering in circles round an axis. From beyond its radius, boids spiral in.

import package::base::space::{offset_to, unit, wrapped};
import package::base::vector::{Vector, narrow, widen};
import package::goals::goal::{Goal, lean, pace_of, response_time, steering};
import package::step::boid::Boid;

fn round_vortex(goal: Goal, boid: Boid) -> Vector {
    let axis = goal.axis_or_size;
    let to_centre = widen(offset_to(boid.position, wrapped(narrow(goal.centre))));
    let to_axis = narrow(to_centre - dot(to_centre, axis) * axis);
    let inward = unit(to_axis);
    let tangent = sign(goal.weight) * narrow(cross(widen(inward), axis));
    let time = response_time(boid, goal.weight);
    // By the time that it has come round, the circle has turned this far.
    var leaning = min(time * pace_of(boid) / max(length(to_axis), 1e-30), 1.0);
    if goal.radius > 0.0 {
        leaning += lean(length(to_axis), goal.radius);
    }
    return steering(boid, pace_of(boid) * unit(tangent + leaning * inward), time, abs(goal.weight));
}
