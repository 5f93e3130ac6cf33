// Adds the forces that need no other boid, and takes the step.
//
// HAS_OBSTACLES: whether there are any. TURNS: some rule changes the heading.

import constants::{HAS_OBSTACLES, TURNS};
import package::base::counters::{counters, detect_truncated_loops};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::random::{FOR_HEADING, random_direction};
import package::base::space::{LARGEST, Motion, apply_edges, unit, world};
import package::base::types::Report;
import package::base::vector::{Vector, widen};
import package::step::boid::{Boid, boid_at};
import package::step::obstacles::move_among_obstacles;
import package::supplied::columns_mut::{fed_of, positions, velocities};
import package::supplied::parameters::parameters;
import package::supplied::rules::{add_forces, after_move, new_heading, new_velocity};

fn next_velocity(boid: Boid, acceleration: Vector) -> Vector {
    let velocity = clamp(new_velocity(boid, boid.velocity + world.dt * acceleration), Vector(-LARGEST), Vector(LARGEST));
    let speed = length(velocity);
    let limited = clamp(speed, parameters.min_speed, parameters.max_speed);
    let heading = unit(velocity);
    if all(heading == Vector()) {
        let any_heading = random_direction(world.step.random_key, FOR_HEADING, boid.id, 0u);
        return limited * select(boid.heading, any_heading, all(boid.heading == Vector()));
    }
    return select(limited * new_heading(boid, heading), velocity, limited == speed && !TURNS);
}

fn report(boid: Boid, motion: Motion) {
    let seen = counters.report;
    counters.report = Report(
        widen(boid.position), boid.id, widen(boid.velocity), parameters.species, widen(motion.position), seen.senses,
        widen(motion.velocity), fed_of(boid.id), seen.farthest, seen.farthest_id, 1u, seen.forces,
    );
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= parameters.part.end {
        return;
    }
    let boid = boid_at(slot);
    // The search passes have stored their acceleration in `velocities`, which is overwritten below.
    let acceleration = add_forces(boid, velocities[slot]);
    var motion = Motion(boid.position, next_velocity(boid, acceleration));
    if HAS_OBSTACLES {
        motion = move_among_obstacles(motion, boid.id);
    } else {
        motion = apply_edges(Motion(motion.position + world.dt * motion.velocity, motion.velocity));
    }
    motion = after_move(boid, motion);
    positions[slot] = motion.position;
    velocities[slot] = motion.velocity;
    if boid.id == world.step.inspected {
        report(boid, motion);
    }
    if HAS_OBSTACLES {
        detect_truncated_loops();
    }
}
