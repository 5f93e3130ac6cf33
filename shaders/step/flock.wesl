// Decides who is a neighbour, and applies the rules that look at neighbours. It is the first pass of the rules, so it
// starts each boid's acceleration and senses.
//
// SEEKS_NEAREST, HAS_BLIND_ANGLE: the kind of vision. SEPARATES: separation is on, and may leave some out of the means.
// ADVANCES: no other pass acts on this species, so this one moves it too.

import constants::{HAS_BLIND_ANGLE, SEEKS_NEAREST};
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::space::world;
import package::base::types::NEIGHBOUR_BITS;
import package::base::vector::Vector;
import package::rules::separation::{excludes, excludes_all};
import package::step::acceleration::set_acceleration;
import package::step::boid::{Boid, Candidate, Neighbour, Neighbourhood};
@if(ADVANCES) import package::step::motion::advance_boid;
import package::step::senses::set_senses;
import package::supplied::parameters::parameters;
import package::supplied::neighbour_rules::{RuleSums, add_neighbour, neighbour_forces};

struct Sums {
    rules: RuleSums,
    neighbours: u32,
    // Neighbours that means leave out.
    excluded: u32,
}

// A boid at rest sees all round.
fn cos_half_view(boid: Boid) -> f32 {
    return select(parameters.cos_half_view, -2.0, all(boid.heading == Vector()));
}

fn in_view(boid: Boid, offset: Vector, distance_squared: f32) -> bool {
    return !HAS_BLIND_ANGLE || dot(offset, boid.heading) >= cos_half_view(boid) * sqrt(distance_squared);
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    let is_seen = other.is_near & (SEEKS_NEAREST || in_view(boid, other.offset, other.distance_squared));
    @if(SEPARATES) let is_excluded = is_seen & excludes(other.distance_squared);
    @if(!SEPARATES) let is_excluded = false;
    let neighbour =
        Neighbour(other.slot, other.offset, other.velocity, other.distance_squared, is_seen, is_seen & !is_excluded);
    (*sums).rules = add_neighbour((*sums).rules, boid, neighbour);
    (*sums).neighbours += u32(is_seen);
    (*sums).excluded += u32(is_excluded);
}

fn apply_neighbour_rules(boid: Boid, sums: Sums, stride: u32, sampled: bool) {
    // In a sample each neighbour stands for several, so the boid itself counts for less.
    let self_share = parameters.self_share / f32(stride);
    var has_mean = sums.neighbours > sums.excluded;
    @if(SEPARATES) has_mean &= !excludes_all(sums.excluded);
    let averaged = select(0.0, f32(sums.neighbours - sums.excluded) + self_share, has_mean);
    set_senses(boid, min(sums.neighbours * stride, NEIGHBOUR_BITS), sampled);
    let acceleration = neighbour_forces(sums.rules, boid, Neighbourhood(sums.neighbours, stride, self_share, averaged));
    @if(ADVANCES) advance_boid(boid, acceleration);
    @if(!ADVANCES) set_acceleration(boid.slot, acceleration);
}

fn report_farthest(boid: Boid, distance_squared: f32, id: u32) {
    if boid.id == world.step.inspected {
        counters[seat.world].report.farthest = distance_squared;
        counters[seat.world].report.farthest_id = id;
    }
}
