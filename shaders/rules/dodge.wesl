// Starts dodges, and counts their time. In the search for neighbours a bird copies theirs, and then, as a visitor for
// within.wesl, it looks for predators. flight.wesl rolls it.
//
// DODGE: the place of the attribute, which src/scenario/rules/dodge.rs explains.

import constants::DODGE;
import package::base::attributes::{attribute_of, old_attribute, set_attribute};
import package::base::vector::Vector;
import package::step::boid::{Boid, Candidate, Neighbour, Neighbourhood};
import package::step::senses::set_senses;
import package::supplied::columns_mut::senses;
import package::supplied::parameters::parameters;

// The most copies that any rolling neighbour's dodge has left.
alias Sum = f32;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    let dodge = old_attribute(DODGE, other.slot);
    let progress = fract(dodge) / parameters.dodge_share;
    return max(
        sum,
        select(0.0, floor(dodge), other.is_seen & (progress >= parameters.dodge_noticed) & (progress < 0.5)),
    );
}

// A dodge starts half a step in, which keeps it off the thresholds when its times are whole steps.
fn started(copies: f32) -> f32 {
    return copies + 0.5 * parameters.dodge_step;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    let dodge = old_attribute(DODGE, boid.slot);
    if dodge > 0.0 {
        set_attribute(
            DODGE,
            boid.row,
            select(0.0, dodge + parameters.dodge_step, fract(dodge) + parameters.dodge_step < 1.0),
        );
    } else if sum > 0.0 {
        set_attribute(DODGE, boid.row, started(min(sum - 1.0, parameters.dodge_reach)));
    }
    return Vector();
}

struct Sums {
    predators: u32,
}

fn radius_for(species: u32) -> f32 {
    return parameters.dodge_radius;
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    (*sums).predators += u32(other.is_near);
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    if stride > 1u {
        set_senses(boid, senses[boid.slot], true);
    }
    if sums.predators > 0u && attribute_of(DODGE, boid.row) <= 0.0 {
        set_attribute(DODGE, boid.row, started(parameters.dodge_reach));
    }
}
