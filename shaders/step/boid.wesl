// The boid that a thread works on, as it was at the start of the step.

import package::base::space::unit;
import package::base::vector::Vector;
import package::supplied::columns::{ids, old_positions, old_velocities};

struct Boid {
    slot: u32,
    id: u32,
    position: Vector,
    velocity: Vector,
    // Zero at rest.
    heading: Vector,
}

// One that a search has come upon.
struct Candidate {
    slot: u32,
    offset: Vector,
    velocity: Vector,
    distance_squared: f32,
    // It is another boid, and within the radius.
    is_near: bool,
}

// A candidate, as the rules of neighbours get it. They choose by its flags with `select`: lanes seldom agree on who is a
// neighbour, so a branch would save nothing, and would make the read of the velocity wait for that of the position.
struct Neighbour {
    slot: u32,
    offset: Vector,
    velocity: Vector,
    distance_squared: f32,
    // It is a neighbour at all.
    is_seen: bool,
    // It is included in averages over the neighbours.
    is_averaged: bool,
}

// What the search has found in all.
struct Neighbourhood {
    // How many were seen, each of which stands for `stride` in a sample.
    count: u32,
    stride: u32,
    // What the boid itself counts for in a mean.
    self_share: f32,
    // What a sum over the averaged ones is divided by. It is 0 if there is no mean.
    averaged: f32,
}

fn boid_at(slot: u32) -> Boid {
    let velocity = old_velocities[slot];
    return Boid(slot, ids[slot], old_positions[slot], velocity, unit(velocity));
}
