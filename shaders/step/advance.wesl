// Adds the rules that need no other boid, and takes the step.
//
// FORAGES, WANDERS, LIMITS_TURN, HAS_NOISE, HAS_OBSTACLES, IS_HUNTED: which parts are on. SPECIES: whose pass this is.

import constants::{EDGES, FORAGES, HAS_NOISE, HAS_OBSTACLES, IS_HUNTED, LIMITS_TURN, SPECIES, WANDERS};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::base::random::{FOR_HEADING, FOR_NOISE, FOR_WANDER, random, random_bits, random_direction};
import package::base::space::{LARGEST, Motion, apply_edges, offset_to, unit, world, world_size, wrapped};
import package::base::counters::{FORAGE, PACE, POINTER, SURROUNDINGS, notice_cut_loops, reported, step, counters};
import package::base::types::{JUST_CAUGHT, NONE, WRAP, Report};
import package::base::vector::{Vector, narrow, perpendicular, scatter, widen};
import package::step::anywhere::random_place;
import package::step::boid::{Boid, boid_at, rules};
import package::step::forage::{claim, pull_of, target_of};
import package::step::obstacles::{avoidance, free_place, move_among_obstacles};
import package::step::push::push;
import package::step::worms::memories;

var<storage, read_write> positions: array<Vector>;
// The passes before this one have left each boid's acceleration here.
var<storage, read_write> velocities: array<Vector>;

fn pace(boid: Boid) -> Vector {
    return rules.cruise_weight * (rules.cruise_speed - length(boid.velocity)) * boid.heading - rules.drag * boid.velocity;
}

fn pointer_push(boid: Boid) -> Vector {
    let axis = narrow(step.pointer_axis);
    let pointer = narrow(step.pointer);
    var offset = offset_to(boid.position, select(pointer, wrapped(pointer), EDGES == WRAP));
    if any(axis != Vector()) {
        offset = pointer - boid.position;
        offset -= axis * dot(offset, axis);
    }
    if dot(offset, offset) >= step.pointer_radius * step.pointer_radius {
        return Vector();
    }
    return step.pointer_weight * push(step.pointer_falloff, offset, step.pointer_radius);
}

fn surroundings(boid: Boid) -> Vector {
    let size = world_size();
    let walls = max(world.wall_margin - boid.position, Vector()) - max(boid.position - (size - world.wall_margin), Vector());
    var sum = world.wall_weight * walls + world.centre_pull * (0.5 * size - boid.position) + narrow(world.wind);
    if HAS_OBSTACLES {
        sum += avoidance(boid);
    }
    return sum;
}

fn wander(boid: Boid, velocity: Vector) -> Vector {
    let temperament = random_bits(world.temperament_key, FOR_WANDER, boid.id, 0u);
    let period = rules.wander_every.x + temperament.x % (rules.wander_every.y - rules.wander_every.x + 1u);
    // The 64-bit step number modulo a 16-bit period.
    let now = ((step.number.y % period) * (NONE % period + 1u) + step.number.x % period) % period;
    if now != temperament.y % period {
        return velocity;
    }
    let whim = (2.0 * narrow(random(step.random_key, FOR_WANDER, boid.id, 0u).xyz) - 1.0) * rules.max_speed;
    return velocity + rules.wander_weight * (whim - velocity);
}

// Both are unit vectors, or zero.
fn limit_turn(heading: Vector, wanted: Vector) -> Vector {
    let ahead = dot(wanted, heading);
    let aside = wanted - ahead * heading;
    // The sine of the excess angle, which unlike a difference of cosines resolves small turns.
    let excess = length(aside) * rules.max_turn.x - ahead * rules.max_turn.y;
    let reverses = ahead < 0.0 && dot(aside, aside) < 1e-12;
    if all(heading == Vector()) || (excess <= 0.0 && !reverses) {
        return wanted;
    }
    let side = select(unit(aside - dot(aside, heading) * heading), perpendicular(heading), reverses);
    return rules.max_turn.x * heading + rules.max_turn.y * side;
}

fn new_velocity(boid: Boid, acceleration: Vector) -> Vector {
    var velocity = boid.velocity + world.dt * acceleration;
    if WANDERS {
        velocity = wander(boid, velocity);
    }
    velocity = clamp(velocity, Vector(-LARGEST), Vector(LARGEST));
    let speed = length(velocity);
    let limited = clamp(speed, rules.min_speed, rules.max_speed);
    var direction = unit(velocity);
    if all(direction == Vector()) {
        let any_heading = random_direction(step.random_key, FOR_HEADING, boid.id, 0u);
        return limited * select(boid.heading, any_heading, all(boid.heading == Vector()));
    }
    if LIMITS_TURN {
        direction = limit_turn(boid.heading, direction);
    }
    if HAS_NOISE {
        direction = scatter(direction, rules.half_noise, random(step.random_key, FOR_NOISE, boid.id, 0u).xy);
    }
    return select(limited * direction, velocity, limited == speed && !LIMITS_TURN && !HAS_NOISE);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(thread: Thread) {
    let slot = part.first + thread_index(thread);
    if slot >= part.end {
        return;
    }
    let boid = boid_at(slot);
    var memory = 0u;
    if FORAGES || IS_HUNTED {
        memory = atomicLoad(&memories[boid.id].worm);
    }
    let is_caught = IS_HUNTED && memory == JUST_CAUGHT;
    let meal = target_of(boid, select(0u, memory, FORAGES && !is_caught));
    let acceleration = velocities[boid.slot]
        + reported(boid.id, FORAGE, pull_of(meal, boid))
        + reported(boid.id, PACE, pace(boid))
        + reported(boid.id, POINTER, pointer_push(boid))
        + reported(boid.id, SURROUNDINGS, surroundings(boid));

    var motion = Motion(boid.position, new_velocity(boid, acceleration));
    if is_caught {
        motion = Motion(random_place(boid.id, 0u), boid.velocity);
        if HAS_OBSTACLES {
            motion.position = free_place(motion.position, boid.id);
        }
        atomicStore(&memories[boid.id].fed, 0u);
        atomicStore(&memories[boid.id].worm, 0u);
    } else if HAS_OBSTACLES {
        motion = move_among_obstacles(motion, boid.id);
        notice_cut_loops();
    } else {
        motion = apply_edges(Motion(motion.position + world.dt * motion.velocity, motion.velocity));
    }
    positions[boid.slot] = motion.position;
    velocities[boid.slot] = motion.velocity;
    claim(meal, boid.id, motion.position);

    if boid.id == step.inspected {
        let seen = counters.report;
        counters.report = Report(
            widen(boid.position), boid.id, widen(boid.velocity), SPECIES, widen(motion.position), seen.senses,
            widen(motion.velocity), atomicLoad(&memories[boid.id].fed), seen.farthest, seen.farthest_id, 1u, seen.forces,
        );
    }
}
