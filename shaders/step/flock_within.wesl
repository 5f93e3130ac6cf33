// A visitor for within.wesl: flocking with all who are within sight.

import constants::{SEPARATION_FALLOFF, SOUGHT};
import package::base::space::{TINY, offset_to, world};
import package::base::vector::Vector;
import package::grid::walk::{begin_walk, has_rows, next_span};
import package::step::boid::{Boid, old_positions, rules};
import package::step::flock::{begin_steering, report_farthest, separates_twins};
import package::step::parting::parting_push;
@publish import package::step::flock::{Sums, visit};

fn radius_for(species: u32) -> f32 {
    return rules.vision_radius;
}

fn push_from_twins(boid: Boid) -> Vector {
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

// A sample's pushes have random directions, so their sum is as good as one that is the root of their number long.
fn push_from_sampled_twins(boid: Boid, twins: u32) -> Vector {
    return sqrt(f32(twins)) * parting_push(SEPARATION_FALLOFF, boid, boid.slot, rules.separation_radius);
}

fn conclude(boid: Boid, found: Sums, stride: u32) {
    var sums = found;
    if sums.twins > 0u && sums.neighbours > 0u && separates_twins() {
        if stride == 1u {
            sums.push += push_from_twins(boid);
        } else {
            sums.push += push_from_sampled_twins(boid, sums.twins);
        }
    }
    report_farthest(boid, rules.vision_radius * rules.vision_radius, 0u);
    begin_steering(boid, sums, stride, stride > 1u);
}
