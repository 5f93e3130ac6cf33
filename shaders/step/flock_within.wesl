// A visitor for within.wesl: flocking with all who are within sight.

import package::step::boid::Boid;
import package::step::flock::apply_neighbour_rules;
import package::supplied::parameters::parameters;
@publish import package::step::flock::{Sums, visit};

fn radius_for(species: u32) -> f32 {
    return parameters.vision_radius;
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    apply_neighbour_rules(boid, sums, stride, stride > 1u);
}
