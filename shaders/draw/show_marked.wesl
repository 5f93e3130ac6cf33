// In 2D, a boid that the inspector marks needs a quad, however small it is.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::draw::batching::TOP_LAYER;
import package::draw::flock::{position_of, species_of};
import package::draw::marks::{UNMARKED, mark_of};
import package::draw::scene::{nearest_depth, project, scene};
import package::draw::shown::{has_shape, show};
import package::supplied::columns::velocities;

@compute @workgroup_size(WORKGROUP_SIZE)
fn show_marked(thread: Thread) {
    let slot = thread_index(thread);
    if !is_living(slot) {
        return;
    }
    let species = species_of(slot);
    let depth = project(position_of(slot, velocities[slot])).z;
    if depth > nearest_depth() && !has_shape(scene.styles[species], depth) && mark_of(slot, species) != UNMARKED {
        show(slot, TOP_LAYER);
    }
}
