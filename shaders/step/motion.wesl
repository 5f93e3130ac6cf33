// Adds the forces that need no other boid, and takes the step.
//
// HAS_OBSTACLES: whether there are any. TURNS: some rule changes the heading. IS_STEERED: steer.wesl has run.
// PERCHES: the species does.

import constants::TURNS;
import package::base::identity::{hash_of_id, id_of};
import package::base::random::arbitrary_direction;
import package::base::space::{LARGEST, TINY, Motion, apply_edges, world};
import package::base::vector::Vector;
@if(PERCHES) import package::perch::approach::move_or_perch;
import package::step::boid::Boid;
import package::step::obstacles::move_among_obstacles;
import package::supplied::columns::rows;
import package::supplied::columns_mut::{positions, velocities};
import package::supplied::motion_rules::{add_forces, changed_heading, changed_motion, changed_velocity};
import package::supplied::parameters::{max_speed, min_speed};

fn next_velocity(boid: Boid, acceleration: Vector) -> Vector {
    let velocity =
        clamp(changed_velocity(boid, boid.velocity + world.dt * acceleration), Vector(-LARGEST), Vector(LARGEST));
    let squared = dot(velocity, velocity);
    let speed = sqrt(squared);
    let limited = clamp(speed, min_speed(boid.id), max_speed(boid.id));
    if squared <= TINY {
        let any_heading = arbitrary_direction(world.step.random_key, hash_of_id(id_of(rows[boid.slot])), 0u);
        return limited * select(any_heading, boid.heading, dot(boid.velocity, boid.velocity) > TINY);
    }
    let heading = velocity * inverseSqrt(squared);
    return select(limited * changed_heading(boid, heading), velocity, limited == speed && !TURNS);
}

// `so_far` is the acceleration from the earlier passes.
fn advance_boid(boid: Boid, so_far: Vector) {
    // Some forces also leave what they find for the move, so they run even if they have been added.
    let with_forces = add_forces(boid, so_far);
    @if(IS_STEERED) let acceleration = so_far;
    @if(!IS_STEERED) let acceleration = with_forces;
    var motion = Motion(boid.position, next_velocity(boid, acceleration));
    @if(PERCHES) {
        motion = move_or_perch(boid, motion.velocity);
    }
    @if(HAS_OBSTACLES && !PERCHES) {
        motion = move_among_obstacles(motion, boid.id);
    }
    @if(!HAS_OBSTACLES && !PERCHES) {
        motion = apply_edges(Motion(motion.position + world.dt * motion.velocity, motion.velocity));
    }
    motion = changed_motion(boid, motion);
    positions[boid.slot] = motion.position;
    velocities[boid.slot] = motion.velocity;
}
