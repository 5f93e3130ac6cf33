// Decides who is a neighbour, and applies the rules that look at neighbours. It starts each boid's senses, and also
// its acceleration unless the pointer has.
//
// SEEKS_NEAREST: the kind of vision. SEPARATES: separation is on, and may leave some out of the means.
// ADVANCES: no other pass acts on this species, so this one moves it too.

import constants::SEEKS_NEAREST;
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::space::world;
import package::base::types::{MOST_LISTED, NEIGHBOUR_BITS};
import package::rules::separation::{excludes, excludes_all};
import package::step::acceleration::{acceleration_at, set_acceleration};
import package::step::boid::{Boid, Candidate, Neighbour, Neighbourhood};
@if(ADVANCES) import package::step::motion::advance_boid;
import package::step::senses::set_senses;
import package::step::view::in_view;
import package::supplied::columns::rows;
import package::supplied::parameters::parameters;
import package::supplied::neighbour_rules::{RuleSums, add_neighbour, neighbour_forces};

struct Sums {
    rules: RuleSums,
    neighbours: u32,
    // Neighbours that means leave out.
    excluded: u32,
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    let is_seen = other.is_near & (SEEKS_NEAREST || in_view(boid, other.offset, other.distance_squared));
    @if(SEPARATES) let is_excluded = is_seen & excludes(other.distance_squared);
    @if(!SEPARATES) let is_excluded = false;
    let neighbour = Neighbour(
        other.slot,
        other.offset,
        other.velocity,
        other.distance_squared,
        is_seen,
        is_seen & !is_excluded,
        other.may_coincide,
    );
    (*sums).rules = add_neighbour((*sums).rules, boid, neighbour);
    (*sums).neighbours += u32(is_seen);
    (*sums).excluded += u32(is_excluded);
}

// The inspector can't tell such a neighbour by its distance, so the report lists the first few.
fn visit_listed(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    let place = (*sums).neighbours;
    visit(boid, other, sums);
    if boid.is_inspected && place < MOST_LISTED {
        counters[seat.world].report.neighbours[place / 4u][place % 4u] = rows[other.slot];
    }
}

fn apply_neighbour_rules(boid: Boid, sums: Sums, stride: u32, sampled: bool) {
    // In a sample each neighbour stands for several, so the boid itself counts for less.
    let self_share = parameters.self_share / f32(stride);
    var has_mean = sums.neighbours > sums.excluded;
    @if(SEPARATES) has_mean &= !excludes_all(sums.excluded);
    let share = select(0.0, 1.0 / (f32(max(sums.neighbours - sums.excluded, 1u)) + self_share), has_mean);
    set_senses(boid, min(sums.neighbours * stride, NEIGHBOUR_BITS), sampled);
    var acceleration = neighbour_forces(sums.rules, boid, Neighbourhood(sums.neighbours, stride, self_share, share));
    if world.step.pointer_radius != 0.0 {
        acceleration += acceleration_at(boid.slot);
    }
    @if(ADVANCES) advance_boid(boid, acceleration);
    @if(!ADVANCES) set_acceleration(boid.slot, acceleration);
}
