// Finds the k nearest boids in view through the grid, with a radius that widens until it holds k. It gives up where
// that would be slow: in a dense clump, or far from everyone.
//
// SOUGHT: a bit for each species to look for. SEEKS_OWN: the boid's own is one.
// SHORTLIST: as in shortlist.wesl. HAS_BLIND_ANGLE: as in view.wesl.

import constants::{HAS_BLIND_ANGLE, SEEKS_OWN, SHORTLIST, SOUGHT};
import package::base::ration::{may_look, tally};
import package::base::types::Grid;
import package::base::vector::DIMENSIONS;
import package::grid::segments::{grid_of_species, nth_species};
import package::grid::walk::{Span, begin_walk, has_spans, next_span, reach_of};
import package::step::boid::Boid;
import package::step::shortlist::{clear_shortlist, is_full, kth_distance_squared, offer};
import package::supplied::columns::old_positions;
import package::supplied::parameters::parameters;

// The grid gets this many tries and candidates.
const GRID_TRIES = 3u;
const GRID_CANDIDATES = 1024u;

// The radius that holds k at the density that the cells suit.
fn usual_radius(grid: Grid) -> f32 {
    return parameters.first_radius * exp2(-grid.halvings / f32(DIMENSIONS));
}

// A lone nearest is no farther than the boids in adjacent slots, which are mostly close and cheap to read.
fn radius_to_adjacent(boid: Boid) -> f32 {
    let own = grid_of_species(parameters.species);
    var least = usual_radius(own) * usual_radius(own);
    for (var index = 0u; index < 2u; index++) {
        let other = clamp(boid.slot + 2u * index, own.first_slot + 1u, own.first_slot + own.count) - 1u;
        let offset = old_positions[other] - boid.position;
        least = select(least, min(least, dot(offset, offset)), other != boid.slot);
    }
    return 1.001 * sqrt(least);
}

// The usual radius, or less where the boid's own row is much fuller than usual.
fn radius_from_row(boid: Boid) -> f32 {
    var usual = 0.0;
    var count = 0u;
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let grid = grid_of_species(nth_species(SOUGHT, index));
        usual = usual_radius(grid);
        var walk = begin_walk(grid, boid.position, usual);
        walk.row = floor(walk.centre.yz);
        let span = next_span(grid, &walk);
        count += span.end - span.first;
    }
    return usual * pow(min(parameters.first_count / f32(count + 1u), 1.0), 1.0 / f32(DIMENSIONS));
}

fn first_radius(boid: Boid) -> f32 {
    if SHORTLIST == 1u && SEEKS_OWN && !HAS_BLIND_ANGLE {
        return radius_to_adjacent(boid);
    }
    return radius_from_row(boid);
}

fn offer_span(boid: Boid, span: Span) {
    var slot = span.first;
    // The test is at the end, as in within.wesl.
    if slot < span.end {
        loop {
            offer(boid, slot);
            slot++;
            if slot >= span.end {
                break;
            }
        }
    }
}

// Searches the grid with a widening radius. Returns false if it runs out of tries or candidates, or is refused more.
fn fill_from_grid(boid: Boid) -> bool {
    var radius = first_radius(boid);
    var candidates = 0u;
    for (var tries = 0u; tries < GRID_TRIES; tries++) {
        clear_shortlist(min(radius, parameters.vision_radius));
        for (var index = 0u; index < countOneBits(SOUGHT); index++) {
            let grid = grid_of_species(nth_species(SOUGHT, index));
            var walk = begin_walk(grid, boid.position, min(radius, parameters.vision_radius));
            while has_spans(walk) {
                let span = next_span(grid, &walk);
                let count = span.end - span.first;
                candidates += count;
                if candidates > GRID_CANDIDATES {
                    tally(boid.slot, candidates - count);
                    return false;
                }
                if !may_look(candidates, count, 1u) {
                    return false;
                }
                offer_span(boid, span);
                let reach = reach_of(boid.position, sqrt(kth_distance_squared()));
                walk.reach_squared = reach * reach;
            }
        }
        if is_full() || radius >= parameters.vision_radius {
            tally(boid.slot, candidates);
            return true;
        }
        radius *= 1.6;
    }
    tally(boid.slot, candidates);
    return false;
}
