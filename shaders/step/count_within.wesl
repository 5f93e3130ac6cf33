// A visitor for within.wesl that only counts the neighbours, for a user's `see` that reads their number. It takes the
// same sample as the search that follows.

import package::step::boid::Boid;
import package::supplied::columns_mut::senses;
@publish import package::step::flock_within::{Sums, radius_for, visit};

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    senses[boid.slot] = sums.neighbours * stride;
}
