// Finds the k nearest boids in view. The grid answers most searches, with a radius that widens until it holds
// k. Where it would be slow (in a dense clump, or far from everyone) a tree of boxes answers instead.
//
// SOUGHT: a bit for each species to look for. SEEKS_OWN: the boid's own is one.
// SHORTLIST: k, rounded up to one of a few sizes, so that the list can live in registers.
// HAS_BLIND_ANGLE: as in flock.wesl.

import constants::{EDGES, HAS_BLIND_ANGLE, SEEKS_OWN, SHORTLIST, SOUGHT};
import package::base::counters::count_candidates;
import package::base::random::{FOR_SAMPLING, random_bits};
import package::base::space::{NOWHERE, offset_to, world, world_size};
import package::base::types::{LEAF, NONE, WRAP, Grid};
import package::base::vector::{DIMENSIONS, Vector, narrow};
import package::grid::index::{Node, tree_node};
import package::grid::segments::grid_of_species;
import package::grid::walk::{begin_walk, has_rows, next_span, reach_of};
import package::step::boid::Boid;
import package::step::flock::{cos_half_view, in_view};
import package::supplied::columns::{ids, old_positions};
import package::supplied::parameters::parameters;

// The grid gets this many tries and candidates.
const GRID_TRIES = 3u;
const GRID_CANDIDATES = 512u;
// A leaf smaller than this fraction of a cell is a clump. Boxes can't prune within a clump, so its boids count fully
// against the budget. Others count 1/CLUMP_COST, since a straggler must check a whole face of the flock that is at
// nearly one distance.
const CLUMP_SIZE = 0.004;
const CLUMP_COST = 64u;

// The best candidates so far, sorted by distance, then id. Only the last k entries are used; the rest hold -1, which
// nothing beats. These are separate arrays since FXC can't write at a variable index into a struct's array.
var<private> nearest_distances_squared: array<f32, SHORTLIST>;
var<private> nearest_ids: array<u32, SHORTLIST>;
var<private> nearest_slots: array<u32, SHORTLIST>;

fn clear_shortlist(radius: f32) {
    for (var place = 0u; place < SHORTLIST; place++) {
        nearest_distances_squared[place] = select(-1.0, radius * radius, place + parameters.nearest >= SHORTLIST);
        nearest_ids[place] = 0u;
        nearest_slots[place] = NONE;
    }
}

fn kth_distance_squared() -> f32 {
    return nearest_distances_squared[SHORTLIST - 1u];
}

fn offer(boid: Boid, other: u32) {
    let offset = offset_to(boid.position, old_positions[other]);
    var distance_squared = dot(offset, offset);
    if distance_squared > kth_distance_squared() || other == boid.slot || !in_view(boid, offset, distance_squared) {
        return;
    }
    var id = ids[other];
    var slot = other;
    for (var place = 0u; place < SHORTLIST; place++) {
        let held_distance = nearest_distances_squared[place];
        let held_id = nearest_ids[place];
        let held_slot = nearest_slots[place];
        let beats = (distance_squared < held_distance) | ((distance_squared == held_distance) & (id < held_id));
        nearest_distances_squared[place] = select(held_distance, distance_squared, beats);
        nearest_ids[place] = select(held_id, id, beats);
        nearest_slots[place] = select(held_slot, slot, beats);
        distance_squared = select(distance_squared, held_distance, beats);
        id = select(id, held_id, beats);
        slot = select(slot, held_slot, beats);
    }
}

// The radius that holds k at the mean density, or less where the boid's own row is much fuller than that.
fn first_radius(boid: Boid) -> f32 {
    var usual = 0.0;
    var count = 0u;
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        let grid = grid_of_species(firstTrailingBit(left));
        usual = parameters.first_radius * grid.zoom;
        var walk = begin_walk(grid, boid.position, usual);
        walk.row = floor(walk.centre.yz);
        count += next_span(grid, &walk).count;
    }
    return usual * pow(min(parameters.first_count / f32(count + 1u), 1.0), 1.0 / f32(DIMENSIONS));
}

// Searches the grid with a widening radius. Returns false if it runs out of tries or candidates.
fn search_grid(boid: Boid) -> bool {
    var radius = first_radius(boid);
    var candidates = 0u;
    for (var tries = 0u; tries < GRID_TRIES; tries++) {
        clear_shortlist(min(radius, parameters.vision_radius));
        for (var left = SOUGHT; left != 0u; left &= left - 1u) {
            let grid = grid_of_species(firstTrailingBit(left));
            var walk = begin_walk(grid, boid.position, min(radius, parameters.vision_radius));
            while has_rows(walk) {
                let span = next_span(grid, &walk);
                candidates += span.count;
                if candidates > GRID_CANDIDATES {
                    return false;
                }
                for (var index = 0u; index < span.count; index++) {
                    offer(boid, span.first + index);
                }
                let reach = reach_of(boid.position, sqrt(kth_distance_squared()));
                walk.reach_squared = reach * reach;
            }
        }
        if nearest_slots[SHORTLIST - 1u] != NONE || radius >= parameters.vision_radius {
            count_candidates(candidates);
            return true;
        }
        radius *= 1.6;
    }
    return false;
}

// Whether the ball round a box lies wholly in the blind angle.
fn out_of_view(boid: Boid, low: Vector, high: Vector) -> bool {
    let half = 0.5 * (high - low);
    let offset = offset_to(boid.position, low + half);
    let radius = reach_of(high, length(half));
    let distance = length(offset);
    if distance <= radius || (EDGES == WRAP && any(abs(offset) + half >= 0.499 * world_size())) {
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
    var gap = max(max(low - here, here - high), Vector());
    if EDGES == WRAP {
        gap = min(gap, min(low - (here - world_size()), here - (high - world_size())));
    }
    return dot(gap, gap) * 0.99999;
}

// Descends to the nearer child first. Returns what is left of `allowance`, and 0 if the search was cut short.
fn search_tree(boid: Boid, grid: Grid, allowance: u32) -> u32 {
    var left = allowance;
    var node = 1u;
    // The traversal stack as a bit mask: one bit per level, set if the sibling there is still to be visited.
    var due = 0u;
    // Ties fall to one side or the other by chance, so that a sample favours neither.
    let coins = random_bits(world.step.random_key, FOR_SAMPLING, boid.id, 0u).x;
    loop {
        let bounds = tree_node(grid, node);
        if least_distance_squared(boid, bounds) <= kth_distance_squared() {
            if node < grid.leaves {
                let first = least_distance_squared(boid, tree_node(grid, 2u * node));
                let second = least_distance_squared(boid, tree_node(grid, 2u * node + 1u));
                let coin = (coins >> firstLeadingBit(node)) & 1u;
                node = 2u * node + select(u32(second < first), coin, second == first);
                due = (due << 1u) | u32(max(first, second) <= kth_distance_squared());
                continue;
            }
            let start = (node - grid.leaves) * LEAF;
            let end = min(start + LEAF, grid.count);
            let is_clump = all(bounds.high - bounds.low < CLUMP_SIZE * narrow(grid.cell_size));
            let cost = (end - start) * select(1u, CLUMP_COST, is_clump);
            if cost >= left {
                return 0u;
            }
            left -= select(cost, 0u, world.budget == 0u);
            count_candidates(end - start);
            for (var index = start; index < end; index++) {
                offer(boid, grid.first_slot + index);
            }
        }
        if due == 0u {
            break;
        }
        let levels = firstTrailingBit(due);
        node = (node >> levels) ^ 1u;
        due = (due >> levels) ^ 1u;
    }
    return left;
}

// An upper bound on the distance to the kth nearest, so that the tree search can prune from the start. It comes from
// the boids in adjacent slots, which are usually close in space.
fn first_bound(boid: Boid) -> f32 {
    clear_shortlist(parameters.vision_radius);
    if SEEKS_OWN {
        let first = max(boid.slot, parameters.first_slot + LEAF) - LEAF;
        for (var other = first; other < min(first + 2u * LEAF, parameters.first_slot + parameters.count); other++) {
            offer(boid, other);
        }
    }
    return min(1.0001 * sqrt(kth_distance_squared()) + 1e-18, parameters.vision_radius);
}

// Fills the shortlist, and returns whether the search was cut short. A quick one looks at one budget of candidates.
fn search_nearest(boid: Boid, is_quick: bool) -> bool {
    if search_grid(boid) {
        return false;
    }
    clear_shortlist(first_bound(boid));
    let allowance = clamp(world.budget, 4u * LEAF, NONE / CLUMP_COST - 1u) * select(CLUMP_COST, 1u, is_quick) + 1u;
    var is_cut_short = false;
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        is_cut_short |= search_tree(boid, grid_of_species(firstTrailingBit(left)), allowance) == 0u;
    }
    return is_cut_short;
}
