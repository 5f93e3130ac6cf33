// Boids change slots at every step, so each one looks up by its row whether it is wanted, and where.

import package::base::types::NONE;
import package::supplied::columns::rows;

var<storage> places: array<u32>;

// The index of the record that this slot's boid fills, or NONE.
fn place_of(slot: u32) -> u32 {
    let row = rows[slot];
    return select(NONE, places[min(row, arrayLength(&places) - 1u)], row < arrayLength(&places));
}
