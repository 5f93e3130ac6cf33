// Starts swerves, copies them from neighbours, and steers through them.
//
// SWERVE: the place of the attribute, which src/scenario/rules/swerve.rs explains.

import constants::SWERVE;
import package::base::attributes::{old_attribute, set_attribute};
import package::base::circle::TAU;
import package::base::level::{UP, right_of};
import package::base::random::{FOR_SWERVES, quick_random, random};
import package::base::slots::end_slot;
import package::base::space::{offset_to, world};
import package::base::vector::{Vector, narrow, widen};
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::parameters::parameters;

const ALONG_X = vec3f(1.0, 0.0, 0.0);

// The highest value of the attribute among the neighbours that can be copied.
alias Sum = f32;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    let swerve = old_attribute(SWERVE, other.slot);
    let progress = fract(swerve) / parameters.swerve_share;
    return max(sum, select(0.0, swerve, other.is_seen & (progress >= parameters.swerve_noticed) & (progress < 0.5)));
}

// In radians.
fn bearing_of(direction: vec3f) -> f32 {
    return atan2(dot(direction, right_of(ALONG_X)), direction.x + 1e-30);
}

// The whole degrees of the bearing that it starts a swerve to, or -1 if it starts none.
fn own_swerve(boid: Boid) -> f32 {
    let draws = random(world.step.random_key, FOR_SWERVES, boid.id, 0u);
    // One draw has too few bits for the chance of one among millions.
    if (draws.x + draws.y / 16777216.0) * f32(end_slot() - parameters.part.first) >= parameters.swerve_starts {
        return -1.0;
    }
    let home = widen(offset_to(boid.position, narrow(parameters.swerve_home)));
    let side = select(-1.0, 1.0, dot(home, right_of(widen(boid.heading))) >= 0.0);
    let bearing = bearing_of(widen(boid.heading)) + side * parameters.swerve_angle * (0.5 + draws.z);
    return floor(360.0 * fract(bearing / TAU));
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    let swerve = old_attribute(SWERVE, boid.slot);
    if swerve <= 0.0 {
        let bearing = select(own_swerve(boid), floor(sum), sum > 0.0);
        // It starts half a step in, which keeps it off the thresholds when its times are whole steps.
        set_attribute(SWERVE, boid.row, select(0.0, bearing + 0.5 * parameters.swerve_step, bearing >= 0.0));
        return Vector();
    }
    set_attribute(SWERVE, boid.row, select(0.0, swerve + parameters.swerve_step, fract(swerve) + parameters.swerve_step < 1.0));
    let progress = fract(swerve) / parameters.swerve_share;
    let heading = widen(boid.heading);
    let to_turn = TAU * (fract((radians(floor(swerve)) - bearing_of(heading)) / TAU + 0.5) - 0.5);
    let time_left = max(parameters.swerve_time * max(1.0 - progress, 0.25), world.dt);
    // All that take one bearing climb alike.
    let climb = parameters.swerve_climb * (2.0 * quick_random(vec2u(u32(swerve), FOR_SWERVES)).x - 1.0);
    let steering = length(boid.velocity) * to_turn / time_left * right_of(heading) + climb * UP;
    return narrow(steering * f32(progress < 1.0));
}
