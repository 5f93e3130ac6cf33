// A push away from each neighbour within a radius.
//
// SEPARATION_FALLOFF, SEPARATION_AVERAGES, EXCLUDES: its variant.

import constants::{EXCLUDES, SEPARATION_AVERAGES, SEPARATION_FALLOFF};
import package::base::space::TINY;
import package::base::vector::Vector;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::step::coincident::parting_push;
import package::step::push::stiffness;
import package::supplied::parameters::{parameters, separation_weight};

const EXCLUDE_NONE = 0u;
const EXCLUDE_PAIR = 1u;
const EXCLUDE_ALL = 2u;

alias Sum = Vector;

fn is_close(distance_squared: f32) -> bool {
    return distance_squared < parameters.separation_radius * parameters.separation_radius;
}

// Whether a neighbour this close is left out of the alignment and cohesion averages.
fn excludes(distance_squared: f32) -> bool {
    return is_close(distance_squared) & (EXCLUDES != EXCLUDE_NONE);
}

// Whether every neighbour is left out of those averages, given that `excluded` of them are too close.
fn excludes_all(excluded: u32) -> bool {
    return EXCLUDES == EXCLUDE_ALL && excluded > 0u;
}

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    let radius = parameters.separation_radius;
    let is_pushed = other.is_seen & is_close(other.distance_squared);
    if other.may_coincide && (is_pushed & (other.distance_squared <= TINY)) {
        return sum + parting_push(SEPARATION_FALLOFF, boid.slot, other.slot, radius);
    }
    return sum - select(0.0, stiffness(SEPARATION_FALLOFF, other.distance_squared, radius), is_pushed) * other.offset;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    if SEPARATION_AVERAGES && around.count > 0u {
        return separation_weight(boid.id) * (sum / (f32(around.count) + around.self_share));
    }
    return separation_weight(boid.id) * (sum * f32(around.stride));
}
