// A workgroup for each new worm visits the cells round it, so the cost is that of the boids it reaches.
//
// SPECIES: the one that forages.

import constants::SPECIES;
import package::base::dispatch::{Thread, group_index};
import package::base::part::part;
import package::base::space::{offset_to, world};
import package::base::counters::{notice_cut_loops, step};
import package::grid::walk::{begin_walk, has_rows, next_span};
import package::step::boid::{ids, old_positions, rules};
import package::step::worms::{NOTICED, memories, worm_position};

const LANES = 32u;

@compute @workgroup_size(LANES)
fn notice_worms(thread: Thread) {
    let index = part.first + group_index(thread);
    if index >= min(part.end, step.worm_end - step.first_new) {
        return;
    }
    let position = worm_position(step.first_new + index);
    let grid = world.grids[SPECIES];
    var walk = begin_walk(grid, position, rules.forage_radius);
    while has_rows(walk) {
        let span = next_span(grid, &walk);
        for (var at = thread.lane; at < span.count; at += LANES) {
            let slot = span.first + at;
            let offset = offset_to(position, old_positions[slot]);
            if dot(offset, offset) < rules.forage_radius * rules.forage_radius {
                atomicMax(&memories[ids[slot]].worm, NOTICED | index);
            }
        }
    }
    notice_cut_loops();
}
