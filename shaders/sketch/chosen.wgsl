// Boids change slots at every step, so each one looks up by its id whether it is wanted, and where.

@group(0) @binding(3) var<storage> positions: array<Vector>;
@group(0) @binding(4) var<storage> velocities: array<Vector>;
@group(0) @binding(5) var<storage> ids: array<u32>;
@group(0) @binding(6) var<storage> places: array<u32>;

// The index of the record that this slot's boid fills, or NONE.
fn place_of(slot: u32) -> u32 {
    let id = ids[slot];
    return select(NONE, places[min(id, arrayLength(&places) - 1u)], id < arrayLength(&places));
}
