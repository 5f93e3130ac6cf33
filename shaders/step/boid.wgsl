// The boid that a thread works on, as it was at the start of the step.

@group(0) @binding(4) var<uniform> rules: Rules;
@group(0) @binding(6) var<storage> old_positions: array<Vector>;
@group(0) @binding(7) var<storage> old_velocities: array<Vector>;
@group(0) @binding(8) var<storage> ids: array<u32>;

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
