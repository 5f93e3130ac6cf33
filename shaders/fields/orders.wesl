// Where the store holds what boids want of the fields, and what they got.
//
// DEPOSITED, TAKEN: a bit for each field that some species does that with. Each has a plane of scratch, from
// FIRST_DEPOSIT and FIRST_TAKE on. What was got has planes by row, from FIRST_TAKEN on.

import constants::{DEPOSITED, FIRST_DEPOSIT, FIRST_TAKE, FIRST_TAKEN, TAKEN};
import package::base::store::word_of;

// Amounts stop here, so that no sum of them overflows.
const LARGEST_AMOUNT = 1e28;

fn earlier_among(fields: u32, field: u32) -> u32 {
    return countOneBits(fields & ((1u << field) - 1u));
}

fn deposit_plane(field: u32) -> u32 {
    return FIRST_DEPOSIT + earlier_among(DEPOSITED, field);
}

fn take_plane(field: u32) -> u32 {
    return FIRST_TAKE + earlier_among(TAKEN, field);
}

fn taken_plane(field: u32) -> u32 {
    return FIRST_TAKEN + earlier_among(TAKEN, field);
}

fn taken_from(field: u32, row: u32) -> f32 {
    if ((TAKEN >> field) & 1u) == 0u {
        return 0.0;
    }
    return bitcast<f32>(word_of(taken_plane(field), row));
}
