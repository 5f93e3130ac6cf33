// Which boids the inspector rings.

import package::base::space::offset_to;
import package::base::vector::narrow;
import package::draw::inspected::{INSPECTOR_COLOUR, inspected_sees, is_inspecting, report};
import package::draw::scene::{inside, paint, scene};
import package::supplied::columns::{ids, old_positions};

const UNMARKED = 0u;
const NEIGHBOUR = 1u;
const INSPECTED = 2u;

// Repeats the inspected boid's neighbour test for the boid in `slot`, on the positions from before the step.
fn mark_of(slot: u32, species: u32) -> u32 {
    if !is_inspecting() {
        return UNMARKED;
    }
    let id = ids[slot];
    if id == report.id {
        return INSPECTED;
    }
    let seer = scene.styles[report.species];
    let offset = offset_to(narrow(report.position), old_positions[slot]);
    let distance_squared = dot(offset, offset);
    let is_last = seer.seeks_nearest != 0u && id == report.farthest_id && distance_squared < 1.00001 * report.farthest;
    let is_near = distance_squared < report.farthest || (distance_squared == report.farthest && id < report.farthest_id);
    return select(UNMARKED, NEIGHBOUR, ((seer.flocks_with >> species) & 1u) != 0u && (is_near || is_last) && inspected_sees(offset));
}

// For a boid of this many pixels. It is 0 if there is no ring.
fn ring_radius(mark: u32, size: f32) -> f32 {
    return select(0.0, 0.6 * size + 2.0 * scene.point, mark != UNMARKED);
}

fn paint_ring(offset: vec2f, radius: f32) -> vec4f {
    return paint(INSPECTOR_COLOUR, select(0.0, inside(0.6 * scene.point - abs(length(offset) - radius)), radius > 0.0));
}
