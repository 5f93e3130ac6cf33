// The inspector rings its boid, puts a dot on each neighbour, and dims all the others.

import package::base::space::offset_to;
import package::base::types::{MOST_LISTED, NEIGHBOUR_BITS};
import package::base::vector::narrow;
import package::draw::inspected::{inspected_sees, is_inspecting, report};
import package::draw::presence::is_ghost;
import package::draw::scene::{inside, over, paint, scene};
import package::supplied::columns::{old_positions, rows};

const UNMARKED = 0u;
const NEIGHBOUR = 1u;
const INSPECTED = 2u;

// Repeats the inspected boid's search by radius for the boid in `slot`, on the positions from before the step.
fn is_in_sight(slot: u32, species: u32) -> bool {
    let offset = offset_to(narrow(report.position), old_positions[slot]);
    let is_heeded = ((scene.styles[report.species].flocks_with >> species) & 1u) != 0u;
    return is_heeded && dot(offset, offset) < report.farthest && inspected_sees(offset);
}

fn is_listed(row: u32) -> bool {
    var is_so = false;
    for (var place = 0u; place < min(report.senses & NEIGHBOUR_BITS, MOST_LISTED); place++) {
        is_so |= report.neighbours[place / 4u][place % 4u] == row;
    }
    return is_so;
}

fn mark_of(slot: u32, species: u32) -> u32 {
    if !is_inspecting() || is_ghost(slot) {
        return UNMARKED;
    }
    let row = rows[slot];
    if row == report.row {
        return INSPECTED;
    }
    return select(UNMARKED, NEIGHBOUR, select(is_in_sight(slot, species), is_listed(row), report.lists_neighbours != 0u));
}

// For a boid of this many pixels. It is negative for a dot, and 0 for no mark.
fn mark_radius(mark: u32, size: f32) -> f32 {
    let of_dot = -clamp(0.1 * size, 1.2 * scene.point, 3.0 * scene.point);
    return select(select(0.0, of_dot, mark == NEIGHBOUR), 0.6 * size + 3.0 * scene.point, mark == INSPECTED);
}

// How far a mark reaches from the boid's middle.
fn mark_reach(radius: f32) -> f32 {
    return abs(radius) + select(0.0, 2.0 * scene.point, radius != 0.0);
}

// Neighbours are a little clear too, so that the boid shows through a crowd of them.
fn opacity_under_mark(radius: f32) -> f32 {
    return select(select(1.0, 0.75, radius < 0.0), scene.unseen_opacity, radius == 0.0 && is_inspecting());
}

// It has a rim of the opposite shade, so that it shows on a boid of any colour.
fn paint_mark(offset: vec2f, radius: f32) -> vec4f {
    let within = select(0.8 * scene.point - abs(length(offset) - radius), -radius - length(offset), radius < 0.0);
    let rim = paint(1.0 - scene.ink, 0.8 * inside(within + scene.point));
    return over(paint(scene.ink, inside(within)), rim) * f32(radius != 0.0);
}
