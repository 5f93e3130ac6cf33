// A visitor for within.wesl that adds the push away from predators.
//
// FLEE_FALLOFF: how their push falls off. FORCE: its place in the report.

import constants::{FLEE_FALLOFF, FORCE};
import package::base::counters::report_force;
import package::base::space::{TINY, unit};
import package::base::types::{PREDATOR_CLOSE, PREDATOR_IN_SIGHT};
import package::base::vector::Vector;
import package::step::acceleration::{acceleration_at, set_acceleration};
import package::step::boid::{Boid, Candidate};
import package::step::coincident::parting_push;
import package::step::push::{SIDESTEP, push};
import package::step::senses::set_senses;
import package::supplied::columns_mut::senses;
import package::supplied::parameters::{flee_weight, parameters};

struct Sums {
    push: Vector,
    alarm: u32,
}

fn radius_for(species: u32) -> f32 {
    return parameters.flee_radius;
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if !other.is_near {
        return;
    }
    let offset = other.offset;
    let distance_squared = other.distance_squared;
    (*sums).alarm |= PREDATOR_IN_SIGHT
        | select(0u, PREDATOR_CLOSE, distance_squared < parameters.close_radius * parameters.close_radius);
    if FLEE_FALLOFF != SIDESTEP {
        (*sums).push += push(FLEE_FALLOFF, offset, parameters.flee_radius);
        if distance_squared <= TINY {
            (*sums).push += parting_push(FLEE_FALLOFF, boid.slot, other.slot, parameters.flee_radius);
        }
        return;
    }
    let path = unit(other.velocity);
    let aside = dot(offset, path) * path - offset;
    // Dead ahead, what is left of `aside` is rounding and has no direction.
    if dot(aside, aside) > 1e-12 * distance_squared {
        (*sums).push += (parameters.flee_radius - sqrt(distance_squared)) * length(other.velocity) * unit(aside);
    }
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    if sums.alarm != 0u || stride > 1u {
        let force = flee_weight(boid.id) * f32(stride) * sums.push;
        if boid.is_inspected {
            report_force(FORCE, force);
        }
        set_acceleration(boid.slot, acceleration_at(boid.slot) + force);
        set_senses(boid, senses[boid.slot] | sums.alarm, stride > 1u);
    }
}
