// The boid that a thread works on, as it was at the start of the step.

import package::base::space::unit;
import package::base::types::Rules;
import package::base::vector::Vector;

var<uniform> rules: Rules;
var<storage> old_positions: array<Vector>;
var<storage> old_velocities: array<Vector>;
var<storage> ids: array<u32>;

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

fn boid_at(slot: u32) -> Boid {
    let velocity = old_velocities[slot];
    return Boid(slot, ids[slot], old_positions[slot], velocity, unit(velocity));
}
