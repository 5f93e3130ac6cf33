// Adds the forces that need no other boid, and takes the step.
//
// HAS_OBSTACLES: whether there are any. TURNS: some rule changes the heading. IS_STEERED: steer.wesl has run.

import constants::TURNS;
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::random::{FOR_HEADING, random_direction};
import package::base::space::{LARGEST, Motion, apply_edges, unit, world};
import package::base::vector::{Vector, widen};
import package::step::boid::Boid;
import package::step::obstacles::move_among_obstacles;
import package::supplied::columns_mut::{positions, velocities};
import package::supplied::motion_rules::{add_forces, changed_heading, changed_motion, changed_velocity};
import package::supplied::parameters::{max_speed, min_speed, parameters};

fn next_velocity(boid: Boid, acceleration: Vector) -> Vector {
    let velocity =
        clamp(changed_velocity(boid, boid.velocity + world.dt * acceleration), Vector(-LARGEST), Vector(LARGEST));
    let speed = length(velocity);
    let limited = clamp(speed, min_speed(boid.id), max_speed(boid.id));
    let heading = unit(velocity);
    if all(heading == Vector()) {
        let any_heading = random_direction(world.step.random_key, FOR_HEADING, boid.id, 0u);
        return limited * select(boid.heading, any_heading, all(boid.heading == Vector()));
    }
    return select(limited * changed_heading(boid, heading), velocity, limited == speed && !TURNS);
}

fn report(boid: Boid, motion: Motion) {
    let report = &counters[seat.world].report;
    (*report).id = boid.id;
    (*report).species = parameters.species;
    (*report).position = widen(boid.position);
    (*report).velocity = widen(boid.velocity);
    (*report).new_position = widen(motion.position);
    (*report).new_velocity = widen(motion.velocity);
    (*report).is_filled = 1u;
}

// `so_far` is the acceleration from the earlier passes.
fn advance_boid(boid: Boid, so_far: Vector) {
    // Some forces also leave what they find for the move, so they run even if they have been added.
    let with_forces = add_forces(boid, so_far);
    @if(IS_STEERED) let acceleration = so_far;
    @if(!IS_STEERED) let acceleration = with_forces;
    var motion = Motion(boid.position, next_velocity(boid, acceleration));
    @if(HAS_OBSTACLES) {
        motion = move_among_obstacles(motion, boid.id);
    }
    @if(!HAS_OBSTACLES) {
        motion = apply_edges(Motion(motion.position + world.dt * motion.velocity, motion.velocity));
    }
    motion = changed_motion(boid, motion);
    positions[boid.slot] = motion.position;
    velocities[boid.slot] = motion.velocity;
    if boid.id == world.step.inspected {
        report(boid, motion);
    }
}
