// A goal's numbers, and the steering that several kinds share.

import package::base::space::{unit, world};
import package::base::vector::{Vector, perpendicular};
import package::step::boid::Boid;
import package::supplied::parameters::{goal_factor, min_speed, parameters, usual_speed};

struct Goal {
    kind: u32,
    // Its place in the scenario.
    place: u32,
    weight: f32,
    centre: vec3f,
    // 0 if it has none.
    radius: f32,
    // A unit vector, or a form's box.
    axis_or_size: vec3f,
    rotation: vec4f,
    // One over its period.
    rate: f32,
}

// With the weight that it has for this boid.
fn goal_at(index: u32, id: u32) -> Goal {
    let first = parameters.goals[4u * index];
    let second = parameters.goals[4u * index + 1u];
    let last = parameters.goals[4u * index + 3u];
    let rotation = parameters.goals[4u * index + 2u];
    return Goal(u32(last.x), u32(last.y), first.w * goal_factor(id), first.xyz, second.w, second.xyz, rotation, last.z);
}

// The acceleration that would reach the `wanted` velocity in some time, but no longer than `most`.
fn steering(boid: Boid, wanted: Vector, time: f32, most: f32) -> Vector {
    var change = (wanted - boid.velocity) / time;
    // Braking that the lowest speed would undo goes into turning.
    let spare = max(length(boid.velocity) - min_speed(boid.id), 0.0) / world.dt;
    let ahead = dot(change, boid.heading);
    if ahead < -spare {
        let aside = change - ahead * boid.heading;
        let side = select(unit(aside), perpendicular(boid.heading), dot(aside, aside) < 1e-10 * ahead * ahead);
        change = aside - (ahead + spare) * side - spare * boid.heading;
    }
    return change * min(most / max(length(change), 1e-30), 1.0);
}

// A boid that follows a flow keeps its speed, or comes up to its species' usual one.
fn pace_of(boid: Boid) -> f32 {
    return max(length(boid.velocity), usual_speed(boid.id));
}

// The time in which it comes round to the flow. Its steering is then at its full weight from about 30 degrees off, and
// leaves smaller differences to the flock's own rules.
fn response_time(boid: Boid, weight: f32) -> f32 {
    return max(0.5 * pace_of(boid) / abs(weight), world.dt);
}

// How much a flow leans inwards, as a tangent. Well within its radius it doesn't, so the flock keeps its own shape
// there.
fn lean(distance: f32, radius: f32) -> f32 {
    return clamp(1.5 * (distance / radius - 0.7), 0.0, 3.0);
}
