// Finds the k nearest boids in view through a tree of boxes, which is fast at any density and any distance.
//
// SOUGHT: a bit for each species to look for. SEEKS_OWN: the boid's own is one. HAS_BLIND_ANGLE: as in view.wesl.

import constants::{HAS_BLIND_ANGLE, SEEKS_OWN, SOUGHT};
import package::base::random::{FOR_SAMPLING, random_bits};
import package::base::ration::{is_refused, tally};
import package::base::space::{NOWHERE, offset_to, world, world_size, wrapping_axes};
import package::base::types::{LEAF, NONE, Grid};
import package::base::vector::{Vector, narrow};
import package::grid::descent::{ascended, descended, from_root, looked_at, may_look_at, slots_of_leaf};
import package::grid::spatial_index::{Node, tree_node};
import package::grid::segments::grid_of_species;
import package::grid::walk::reach_of;
import package::step::boid::Boid;
import package::step::shortlist::{clear_shortlist, kth_distance_squared, offer};
import package::step::view::cos_half_view;
import package::supplied::parameters::parameters;

// A leaf smaller than this fraction of a cell is a clump. Boxes can't prune within a clump, so its boids count fully
// against the budget. Others count 1/CLUMP_COST, since a straggler must check a whole face of the flock that is at
// nearly one distance.
const CLUMP_SIZE = 0.004;
const CLUMP_COST = 64u;

// Whether the ball round a box lies wholly in the blind angle.
fn out_of_view(boid: Boid, low: Vector, high: Vector) -> bool {
    let half = 0.5 * (high - low);
    let offset = offset_to(boid.position, low + half);
    let radius = reach_of(high, length(half));
    let distance = length(offset);
    if distance <= radius || any(wrapping_axes() & (abs(offset) + half >= 0.499 * world_size())) {
        return false;
    }
    let cos_to_centre = dot(offset, boid.heading) / distance;
    let sin_spread = radius / distance;
    let cos_spread = sqrt(1.0 - sin_spread * sin_spread);
    let cos_to_rim = cos_to_centre * cos_spread + sqrt(max(1.0 - cos_to_centre * cos_to_centre, 0.0)) * sin_spread;
    return cos_to_centre < cos_spread && cos_to_rim < cos_half_view(boid) - 1e-3;
}

// A lower bound on the squared distance to any visible boid in the node's box.
fn least_distance_squared(boid: Boid, node: Node) -> f32 {
    let low = node.low;
    let high = node.high;
    if low.x > high.x || (HAS_BLIND_ANGLE && out_of_view(boid, low, high)) {
        return NOWHERE;
    }
    let here = boid.position;
    let direct = max(max(low - here, here - high), Vector());
    let across = min(low - (here - world_size()), here - (high - world_size()));
    let gap = select(direct, min(direct, across), wrapping_axes());
    return dot(gap, gap) * 0.99999;
}

// Descends to the nearer child first. Returns what is left of `allowance`, and 0 if the search was cut short. An
// allowance of NONE never runs out.
fn search_tree(boid: Boid, grid: Grid, allowance: u32) -> u32 {
    var left = allowance;
    var at = from_root();
    // Ties fall to one side or the other by chance, so that a sample favours neither.
    let coins = random_bits(world.step.random_key, FOR_SAMPLING, boid.id, 0u).x;
    loop {
        let node = at.node;
        let bounds = tree_node(grid, node);
        if least_distance_squared(boid, bounds) <= kth_distance_squared() {
            if node < grid.leaves {
                let first = least_distance_squared(boid, tree_node(grid, 2u * node));
                let second = least_distance_squared(boid, tree_node(grid, 2u * node + 1u));
                // With TURNOVER a tree's height depends on the room, so its levels count from the leaves.
                @if(TURNOVER) let coin = (coins >> (firstLeadingBit(grid.leaves) - firstLeadingBit(node))) & 1u;
                @if(!TURNOVER) let coin = (coins >> firstLeadingBit(node)) & 1u;
                let nearer = select(u32(second < first), coin, second == first);
                at = descended(at, nearer, max(first, second) <= kth_distance_squared());
                continue;
            }
            let slots = slots_of_leaf(grid, node);
            let is_clump = all(bounds.high - bounds.low < CLUMP_SIZE * narrow(grid.cell_size));
            let cost = (slots.y - slots.x) * select(1u, CLUMP_COST, is_clump);
            if cost >= left || !may_look_at(slots.y - slots.x) {
                return 0u;
            }
            left -= select(cost, 0u, allowance == NONE);
            for (var slot = slots.x; slot < slots.y; slot++) {
                offer(boid, slot);
            }
        }
        if at.due == 0u {
            break;
        }
        at = ascended(at);
    }
    return left;
}

// An upper bound on the distance to the kth nearest, so that the tree search can prune from the start. It comes from
// the boids in adjacent slots, which are usually close in space.
fn first_bound(boid: Boid) -> f32 {
    clear_shortlist(parameters.vision_radius);
    if SEEKS_OWN {
        let own = grid_of_species(parameters.species);
        let first = max(boid.slot, own.first_slot + LEAF) - LEAF;
        for (var other = first; other < min(first + 2u * LEAF, own.first_slot + own.count); other++) {
            offer(boid, other);
        }
    }
    return min(1.0001 * sqrt(kth_distance_squared()) + 1e-18, parameters.vision_radius);
}

// Fills the shortlist, and returns whether the search was cut short.
fn search_trees(boid: Boid) -> bool {
    clear_shortlist(first_bound(boid));
    let budgeted = clamp(world.budget, 4u * LEAF, NONE / CLUMP_COST - 1u) * CLUMP_COST + 1u;
    let allowance = select(budgeted, NONE, world.budget == 0u);
    var is_cut_short = false;
    for (var left = SOUGHT; left != 0u && !is_refused; left &= left - 1u) {
        is_cut_short |= search_tree(boid, grid_of_species(firstTrailingBit(left)), allowance) == 0u;
    }
    tally(boid.slot, looked_at);
    return is_cut_short;
}
