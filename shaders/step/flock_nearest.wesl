// A finder for deferring.wesl: flocking with the k nearest.
//
// COUNTS_FIRST: as in own.wesl.

import constants::SHORTLIST;
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::space::offset_to;
import package::base::types::NONE;
import package::step::boid::{Boid, Candidate};
import package::step::flock::{Sums, apply_neighbour_rules, visit_listed};
import package::step::nearest_grid::fill_from_grid;
import package::step::shortlist::{
    is_tied, kth_distance_squared, nearest_distances_squared, nearest_slots, shortlist_length,
};
import package::supplied::columns::{old_positions, old_velocities};
@publish import package::step::nearest_tree::search_trees;

fn search_grid(boid: Boid) -> bool {
    return fill_from_grid(boid) && !is_tied();
}

fn conclude(seeker: Boid, sampled: bool) {
    var boid = seeker;
    @if(COUNTS_FIRST) {
        boid.own.neighbours = shortlist_length();
    }
    if boid.is_inspected {
        counters[seat.world].report.farthest = kth_distance_squared();
    }
    var sums = Sums();
    for (var place = 0u; place < SHORTLIST; place++) {
        let other = nearest_slots[place];
        if other != NONE {
            let offset = offset_to(boid.position, old_positions[other]);
            let distance_squared = nearest_distances_squared[place];
            visit_listed(boid, Candidate(other, offset, old_velocities[other], distance_squared, true, true), &sums);
        }
    }
    apply_neighbour_rules(boid, sums, 1u, sampled);
}
