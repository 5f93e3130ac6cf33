// The boid that a thread works on, as it was at the start of the step.
//
// HAS_OWN_RULE: the pass runs a user's rule.

import package::base::identity::{hash_of_id, id_of};
import package::base::space::{NOWHERE, unit, world};
import package::base::types::NONE;
import package::base::vector::Vector;
@if(HAS_OWN_RULE) import package::step::own::{Own, own_at};
import package::supplied::columns::{old_positions, old_velocities, rows};

struct Boid {
    slot: u32,
    // Its place in the store, and the hash of its id. Code that seldom runs reads `rows[slot]` instead, so that most
    // passes never load these.
    row: u32,
    id: u32,
    is_inspected: bool,
    position: Vector,
    velocity: Vector,
    // Zero at rest.
    heading: Vector,
    @if(HAS_OWN_RULE) own: Own,
}

// Another boid that a search visits. It may lie outside the radius.
struct Candidate {
    slot: u32,
    offset: Vector,
    velocity: Vector,
    distance_squared: f32,
    // It is another boid, and within the radius.
    is_near: bool,
    // It may be at the boid's very point. That is rare, so a search by radius first assumes that nobody is.
    may_coincide: bool,
}

// A candidate as the neighbour rules see it. They weight it by its flags: lanes seldom agree on who is a
// neighbour, so a branch would save nothing, and would make the velocity's load wait for the position's.
struct Neighbour {
    slot: u32,
    offset: Vector,
    velocity: Vector,
    distance_squared: f32,
    // It is a neighbour at all.
    is_seen: bool,
    // It is included in averages over the neighbours.
    is_averaged: bool,
    may_coincide: bool,
}

// What the search has found in all.
struct Neighbourhood {
    // How many were seen, each of which stands for `stride` in a sample.
    count: u32,
    stride: u32,
    // The boid's own weight in an average over its neighbours.
    self_share: f32,
    // What each neighbour counts for in such an average, or 0 if there is nothing to average.
    share: f32,
}

fn boid_at(slot: u32) -> Boid {
    let position = old_positions[slot];
    let velocity = old_velocities[slot];
    let is_inspected = world.step.inspected != NONE && id_of(rows[slot]).x == world.step.inspected;
    let id = hash_of_id(id_of(rows[slot]));
    @if(HAS_OWN_RULE) return Boid(slot, rows[slot], id, is_inspected, position, velocity, unit(velocity), own_at(slot));
    @if(!HAS_OWN_RULE) return Boid(slot, rows[slot], id, is_inspected, position, velocity, unit(velocity));
}

fn candidate(seeker: Boid, slot: u32, offset: Vector, velocity: Vector, radius: f32, may_coincide: bool) -> Candidate {
    let distance_squared = select(dot(offset, offset), NOWHERE, slot == seeker.slot);
    return Candidate(slot, offset, velocity, distance_squared, distance_squared < radius * radius, may_coincide);
}
