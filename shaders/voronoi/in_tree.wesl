// One step of the wrap, through the trees of boxes. It is exact, at any density and any distance.
//
// SOUGHT: a bit for each species to look for. WRAPPING: as in space.wesl.

import constants::{SOUGHT, WRAPPING};
import package::base::ration::is_refused;
import package::base::space::world;
import package::base::types::{LEAF, NONE, Grid};
import package::base::vector::{Vector, largest};
import package::grid::descent::{Descent, ascended, descended, from_root, looked_at, may_look_at, slots_of_leaf};
import package::grid::segments::grid_of_species;
import package::grid::spatial_index::{Node, tree_node};
import package::step::boid::Boid;
import package::step::nearest_tree::CLUMP_COST;
import package::supplied::columns::old_positions;
import package::voronoi::exact::exact_signs;
import package::voronoi::site::{
    DOUBT, FARTHEST, LEAST_DOUBT, Edge, Site, angle_at, coincide, edge_along, is_sure, is_sure_of_side,
    is_sure_of_wider, no_site, normal_of, offset_across, widening, widening_size,
};

// The most candidates of one boid, lest its thread hang the GPU.
const MOST_LOOKS = 0x1000000u;

// What is sought from `here`.
struct Quest {
    here: Vector,
    // The next neighbour on this side of the edge to `last`. With a side of 0 it is the nearest site, but if there is
    // a `last`, only among those that lie the other way.
    last: Site,
    edge: Edge,
}

var<private> best: Site;
var<private> best_offset: Vector;

fn has_run_out() -> bool {
    let budgeted = clamp(world.budget, 4u * LEAF, MOST_LOOKS / CLUMP_COST) * CLUMP_COST;
    return is_refused || looked_at > select(budgeted, MOST_LOOKS, world.budget == 0u);
}

// Whether `site` is better than the best so far, which is elsewhere.
fn beats_best(quest: Quest, site: Site, offset: Vector) -> bool {
    let has_rival = best.slot != NONE;
    let angle = angle_at(quest.edge, offset);
    let rival = angle_at(quest.edge, best_offset);
    var wins: bool;
    var is_in_doubt: bool;
    if quest.edge.side == 0.0 {
        let squares = vec2f(dot(offset, offset), dot(best_offset, best_offset));
        wins = !has_rival || squares.x < squares.y;
        is_in_doubt = has_rival && !is_sure(squares.x - squares.y, squares.x + squares.y);
    } else {
        wins = angle.sine > 0.0 && (!has_rival || widening(angle, rival) > 0.0);
        is_in_doubt = !is_sure_of_side(angle) || (angle.sine > 0.0 && has_rival && !is_sure_of_wider(angle, rival));
    }
    if is_in_doubt {
        let signs = exact_signs(quest.here, quest.last, site, best);
        let side = i32(quest.edge.side);
        // Of several on one circle only the last has a border with the boid's cell. The others touch it at a corner.
        let order = side * select(signs.widening, signs.turn, signs.widening == 0);
        wins = select(side * signs.side > 0 && (!has_rival || order > 0), signs.nearness > 0, side == 0);
    }
    return wins;
}

fn offer(quest: Quest, site: Site) {
    let offset = offset_across(quest.here, site.position, site.laps);
    let is_onward = quest.last.slot != NONE && dot(sign(offset), sign(quest.edge.offset)) >= 0.0;
    let is_passed_over = select(coincide(site, quest.last), is_onward, quest.edge.side == 0.0);
    if is_passed_over || coincide(site, Site(NONE, quest.here, Vector())) {
        return;
    }
    if best.slot != NONE && coincide(site, best) {
        // A place is known by its lowest slot.
        best.slot = min(best.slot, site.slot);
    } else if beats_best(quest, site, offset) {
        best = site;
        best_offset = offset;
    }
}

fn gap_squared(low: Vector, high: Vector) -> f32 {
    let gap = clamp(Vector(), low, high);
    return dot(gap, gap);
}

// Whether a box of offsets may hold a site that is as good as the best.
fn may_hold_rival(quest: Quest, low: Vector, high: Vector) -> bool {
    let edge = quest.edge;
    if edge.side == 0.0 {
        return best.slot == NONE || (1.0 - DOUBT) * gap_squared(low, high) <= dot(best_offset, best_offset) + LEAST_DOUBT;
    }
    let sizes = angle_at(edge, max(abs(low), abs(high)));
    let rival = angle_at(edge, best_offset);
    if sizes.is_too_far || rival.is_too_far {
        return true;
    }
    let foremost = angle_at(edge, select(low, high, normal_of(edge) > Vector()));
    if foremost.sine + DOUBT * foremost.sine_size <= 0.0 {
        return false;
    }
    // The point of the box that is deepest in the best one's circle is the nearest to its centre.
    let towards = rival.sine * edge.offset + rival.cosine * normal_of(edge);
    let centre = towards / max(2.0 * rival.sine, 0.1 * largest(abs(towards)) / FARTHEST + LEAST_DOUBT);
    let deepest = angle_at(edge, clamp(centre, edge.scale * low, edge.scale * high) / edge.scale);
    return best.slot == NONE || widening(deepest, rival) >= -DOUBT * widening_size(sizes, rival) - LEAST_DOUBT;
}

// The box as offsets.
fn box_of(grid: Grid, node: u32, here: Vector, laps: Vector) -> Node {
    let bounds = tree_node(grid, node);
    return Node(offset_across(here, bounds.low, laps), offset_across(here, bounds.high, laps));
}

// Goes on from `at` to the next leaf that may hold a rival, and gives its slots. `at.node` is 0 after the last.
// Lanes find their leaves at different depths, so they do better to wait here than to take turns at their leaves.
fn next_leaf(quest: Quest, grid: Grid, laps: Vector, at: ptr<function, Descent>) -> vec2u {
    var slots = vec2u();
    while (*at).node != 0u && slots.x == slots.y {
        let node = (*at).node;
        let box = box_of(grid, node, quest.here, laps);
        let is_promising = box.low.x <= box.high.x && may_hold_rival(quest, box.low, box.high);
        if is_promising && node < grid.leaves {
            let first = box_of(grid, 2u * node, quest.here, laps);
            let second = box_of(grid, 2u * node + 1u, quest.here, laps);
            let is_nearer = gap_squared(second.low, second.high) < gap_squared(first.low, first.high);
            *at = descended(*at, u32(is_nearer && second.low.x <= second.high.x), true);
        } else {
            slots = select(vec2u(), slots_of_leaf(grid, node), is_promising);
            *at = ascended(*at);
        }
    }
    return slots;
}

// The boid's own image comes first, since its species may not be among those that are sought.
fn search_image(boid: Boid, quest: Quest, grid: Grid, laps: Vector) {
    var at = from_root();
    var slots = vec2u(boid.slot, boid.slot + 1u);
    while slots.x < slots.y && may_look_at(slots.y - slots.x) && !has_run_out() {
        for (var slot = slots.x; slot < slots.y; slot++) {
            offer(quest, Site(slot, old_positions[slot], laps));
        }
        slots = next_leaf(quest, grid, laps, &at);
    }
}

// `side` and `last` are as in a `Quest`. It gives no site if there is none, or the search has run out.
fn find_site(boid: Boid, last: Site, side: f32) -> Site {
    let quest = Quest(boid.position, last, edge_along(offset_across(boid.position, last.position, last.laps), side));
    best = no_site();
    best_offset = Vector();
    // No neighbour is more than a lap away. The laps go 0, 1, -1, so that the nearest sites come first.
    let images = vec2u(1u + 2u * (WRAPPING & 1u), 1u + (WRAPPING & 2u));
    for (var image = 0u; image < images.x * images.y; image++) {
        let laps = Vector((vec2u(image % images.x, image / images.x) + 1u) % 3u) - 1.0;
        for (var left = SOUGHT; left != 0u; left &= left - 1u) {
            search_image(boid, quest, grid_of_species(firstTrailingBit(left)), laps);
        }
    }
    best.slot = select(best.slot, NONE, has_run_out());
    return best;
}
