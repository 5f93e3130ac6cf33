// Separation, alignment and cohesion. The first pass of the rules: it starts each boid's acceleration and senses.
//
// SEEKS_NEAREST, HAS_BLIND_ANGLE, SEPARATES, AVERAGES, ALIGNS: which parts are on.
// SEPARATION_FALLOFF, EXCLUDES, ALIGNMENT_MODE, COHESION_MODE: their variants.

import constants::{
    ALIGNMENT_MODE, ALIGNS, AVERAGES, COHESION_MODE, EXCLUDES, HAS_BLIND_ANGLE, SEEKS_NEAREST, SEPARATES,
    SEPARATION_FALLOFF,
};
import package::base::space::{TINY, unit};
import package::base::counters::{ALIGNMENT, COHESION, SEPARATION, reported, step, counters};
import package::base::types::NEIGHBOUR_BITS;
import package::base::vector::Vector;
import package::step::boid::{Boid, Candidate, rules};
import package::step::push::push;
import package::step::senses::set_senses;

const EXCLUDE_NONE = 0u;
const EXCLUDE_PAIR = 1u;
const EXCLUDE_ALL = 2u;

const MATCH = 0u;
const MEAN = 1u;
const UNIT = 2u;

const MEAN_OFFSET = 0u;
const UNIT_OFFSET = 1u;

var<storage, read_write> accelerations: array<Vector>;

struct Sums {
    push: Vector,
    offset: Vector,
    velocity: Vector,
    neighbours: u32,
    // Neighbours that alignment and cohesion leave out.
    excluded: u32,
    // Others at the very same point. They are rare, so `visit` leaves their push to its caller.
    coincident: u32,
}

// A boid at rest sees all round.
fn cos_half_view(boid: Boid) -> f32 {
    return select(rules.cos_half_view, -2.0, all(boid.heading == Vector()));
}

fn in_view(boid: Boid, offset: Vector, distance_squared: f32) -> bool {
    return !HAS_BLIND_ANGLE || dot(offset, boid.heading) >= cos_half_view(boid) * sqrt(distance_squared);
}

// Selects instead of branches: lanes seldom agree on who is a neighbour, so a branch would save nothing, and
// it would make the read of the velocity wait for that of the position.
fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    let is_neighbour = other.is_near & (SEEKS_NEAREST || in_view(boid, other.offset, other.distance_squared));
    let is_close = SEPARATES & is_neighbour & (other.distance_squared < rules.separation_radius * rules.separation_radius);
    let is_excluded = is_close & (EXCLUDES != EXCLUDE_NONE);
    let counts = is_neighbour & !is_excluded;
    (*sums).neighbours += u32(is_neighbour);
    (*sums).excluded += u32(is_excluded);
    (*sums).offset += select(Vector(), other.offset, counts);
    if ALIGNS {
        (*sums).velocity += select(Vector(), other.velocity, counts);
    }
    if SEPARATES {
        (*sums).push += select(Vector(), push(SEPARATION_FALLOFF, other.offset, rules.separation_radius), is_close);
        (*sums).coincident += u32(other.distance_squared <= TINY);
    }
}

fn separates_coincident() -> bool {
    return SEPARATES && rules.separation_radius * rules.separation_radius > 0.0;
}

fn acceleration_from(boid: Boid, sums: Sums, stride: f32) -> Vector {
    // In a sample each neighbour stands for several, so the boid itself counts for less.
    let self_share = rules.self_share / stride;
    var separation = sums.push * stride;
    if AVERAGES && sums.neighbours > 0u {
        separation = sums.push / (f32(sums.neighbours) + self_share);
    }

    var alignment = Vector();
    var cohesion = Vector();
    if sums.neighbours > sums.excluded && (EXCLUDES != EXCLUDE_ALL || sums.excluded == 0u) {
        let count = f32(sums.neighbours - sums.excluded) + self_share;
        alignment = (sums.velocity + self_share * boid.velocity) / count;
        cohesion = sums.offset / count;
        if ALIGNMENT_MODE == MATCH {
            alignment -= boid.velocity;
        } else if ALIGNMENT_MODE == UNIT {
            alignment = unit(alignment);
        }
        if COHESION_MODE == UNIT_OFFSET {
            cohesion = unit(cohesion);
        }
    }
    return reported(boid.id, SEPARATION, rules.separation_weight * separation)
        + reported(boid.id, ALIGNMENT, rules.alignment_weight * alignment)
        + reported(boid.id, COHESION, rules.cohesion_weight * cohesion);
}

fn begin_steering(boid: Boid, sums: Sums, stride: u32, sampled: bool) {
    accelerations[boid.slot] = acceleration_from(boid, sums, f32(stride));
    set_senses(boid, min(sums.neighbours * stride, NEIGHBOUR_BITS), sampled);
}

fn report_farthest(boid: Boid, distance_squared: f32, id: u32) {
    if boid.id == step.inspected {
        counters.report.farthest = distance_squared;
        counters.report.farthest_id = id;
    }
}
