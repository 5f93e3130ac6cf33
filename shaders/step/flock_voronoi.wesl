// A finder for deferring.wesl: flocking with the Voronoi neighbours.
//
// SOUGHT: a bit for each species to look for. BREAKS_TIES: this is the pass that searches the trees.
// COUNTS_FIRST: as in own.wesl.

import constants::SOUGHT;
import package::base::ration::tally;
import package::base::space::offset_to;
import package::base::types::{LEAF, NONE, Grid};
import package::base::vector::Vector;
import package::grid::descent::{Descent, ascended, descended, from_root, looked_at, may_look_at, slots_of_leaf};
import package::grid::segments::grid_of_species;
import package::grid::spatial_index::tree_node;
import package::step::boid::{Boid, Candidate, candidate};
import package::step::flock::{Sums, apply_neighbour_rules, visit_listed};
import package::step::sample::budget;
import package::step::view::in_view;
import package::supplied::columns::{old_positions, old_velocities};
import package::supplied::parameters::parameters;
import package::voronoi::in_grid::{fill_ring, pop_from_ring, ring, ring_length};
import package::voronoi::in_tree::has_run_out;
import package::voronoi::tour::{begin_tour, next_place};

// What the search of the trees has added up, and how many boids it has come to.
var<private> toured: Sums;
var<private> met: u32;

fn candidate_at(boid: Boid, slot: u32) -> Candidate {
    let offset = offset_to(boid.position, old_positions[slot]);
    return candidate(boid, slot, offset, old_velocities[slot], parameters.vision_radius, true);
}

fn search_grid(boid: Boid) -> bool {
    return fill_ring(boid);
}

fn is_cut_short() -> bool {
    return met > budget() || has_run_out();
}

// As `next_leaf` in in_tree.wesl, for a leaf whose box holds `place`.
fn next_leaf_at(place: Vector, grid: Grid, at: ptr<function, Descent>) -> vec2u {
    var slots = vec2u();
    while (*at).node != 0u && slots.x == slots.y {
        let box = tree_node(grid, (*at).node);
        let holds_place = all(box.low <= place) && all(place <= box.high);
        if holds_place && (*at).node < grid.leaves {
            *at = descended(*at, 0u, true);
        } else {
            slots = select(vec2u(), slots_of_leaf(grid, (*at).node), holds_place);
            *at = ascended(*at);
        }
    }
    return slots;
}

// Boids at one place share a cell.
fn visit_all_at(boid: Boid, grid: Grid, place: Vector, sums: ptr<function, Sums>) {
    var at = from_root();
    while at.node != 0u && may_look_at(LEAF) && !is_cut_short() {
        let slots = next_leaf_at(place, grid, &at);
        for (var slot = slots.x; slot < slots.y; slot++) {
            if all(old_positions[slot] == place) {
                visit_listed(boid, candidate_at(boid, slot), sums);
                met++;
            }
        }
    }
}

fn sums_of_tour(boid: Boid) -> Sums {
    var sums = Sums();
    var tour = begin_tour();
    met = 0u;
    looked_at = 0u;
    loop {
        let place = next_place(boid, &tour);
        if place.slot == NONE || is_cut_short() {
            break;
        }
        for (var left = SOUGHT; left != 0u; left &= left - 1u) {
            visit_all_at(boid, grid_of_species(firstTrailingBit(left)), place.position, &sums);
        }
    }
    tally(boid.slot, looked_at);
    return sums;
}

fn search_trees(seeker: Boid) -> bool {
    var boid = seeker;
    @if(COUNTS_FIRST) {
        // A tour counts them as it goes. If the guess was wrong, a second has their number.
        boid.own.neighbours = 6u;
        for (var tours = 0u; tours < 2u; tours++) {
            toured = sums_of_tour(boid);
            if toured.neighbours == boid.own.neighbours {
                break;
            }
            boid.own.neighbours = toured.neighbours;
        }
    }
    @if(!COUNTS_FIRST) {
        toured = sums_of_tour(boid);
    }
    return is_cut_short();
}

fn sums_of_ring(seeker: Boid) -> Sums {
    var boid = seeker;
    @if(COUNTS_FIRST) {
        boid.own.neighbours = 0u;
        for (var place = 0u; place < ring_length; place++) {
            let other = candidate_at(boid, ring[place]);
            boid.own.neighbours += u32(other.is_near && in_view(boid, other.offset, other.distance_squared));
        }
    }
    var sums = Sums();
    while ring_length > 0u {
        visit_listed(boid, candidate_at(boid, pop_from_ring()), &sums);
    }
    return sums;
}

fn conclude(boid: Boid, sampled: bool) {
    @if(BREAKS_TIES) apply_neighbour_rules(boid, toured, 1u, sampled);
    @if(!BREAKS_TIES) apply_neighbour_rules(boid, sums_of_ring(boid), 1u, sampled);
}
