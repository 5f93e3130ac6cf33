// A boid that the inspector rings needs a quad, however small it is.

@compute @workgroup_size(WORKGROUP_SIZE)
fn show_marked(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let species = species_of(slot);
    let depth = project(position_of(slot, velocities[slot])).z;
    if depth > nearest_depth() && !has_shape(scene.styles[species], depth) && mark_of(slot, species) != UNMARKED {
        show(slot, LAYERS - 1u);
    }
}
