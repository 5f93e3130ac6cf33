// A visitor for within.wesl: flocking with all who are within sight.

import constants::{SEPARATION_FALLOFF, SOUGHT};
import package::base::space::{TINY, offset_to, world};
import package::base::vector::Vector;
import package::grid::walk::{begin_walk, has_rows, next_span};
import package::step::boid::{Boid, old_positions, rules};
import package::step::flock::{begin_steering, report_farthest, separates_coincident};
import package::step::coincident::parting_push;
@publish import package::step::flock::{Sums, visit};

fn radius_for(species: u32) -> f32 {
    return rules.vision_radius;
}

fn push_from_coincident(boid: Boid) -> Vector {
    var sum = Vector();
    for (var left = SOUGHT; left != 0u; left &= left - 1u) {
        let grid = world.grids[firstTrailingBit(left)];
        var walk = begin_walk(grid, boid.position, 0.0);
        while has_rows(walk) {
            let span = next_span(grid, &walk);
            for (var slot = span.first; slot < span.first + span.count; slot++) {
                let offset = offset_to(boid.position, old_positions[slot]);
                if dot(offset, offset) <= TINY && slot != boid.slot {
                    sum += parting_push(SEPARATION_FALLOFF, boid, slot, rules.separation_radius);
                }
            }
        }
    }
    return sum;
}

// The pushes have random directions, and n random unit vectors sum to a length of about √n.
fn push_from_sampled_coincident(boid: Boid, coincident: u32) -> Vector {
    return sqrt(f32(coincident)) * parting_push(SEPARATION_FALLOFF, boid, boid.slot, rules.separation_radius);
}

fn conclude(boid: Boid, found: Sums, stride: u32) {
    var sums = found;
    if sums.coincident > 0u && sums.neighbours > 0u && separates_coincident() {
        if stride == 1u {
            sums.push += push_from_coincident(boid);
        } else {
            sums.push += push_from_sampled_coincident(boid, sums.coincident);
        }
    }
    report_farthest(boid, rules.vision_radius * rules.vision_radius, 0u);
    begin_steering(boid, sums, stride, stride > 1u);
}
