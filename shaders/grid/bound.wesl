// Builds a binary tree of boxes over one segment's slots, for the searches that its grid serves badly.
// spatial_index.wesl has its layout. `part.level` is the species.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::space::LARGEST;
import package::base::types::LEAF;
import package::base::vector::{DIMENSIONS, Vector, widen};
import package::grid::spatial_index::NODE_WORDS;
import package::grid::segments::grid_of_species;
import package::supplied::columns::old_positions;
import package::supplied::parameters::parameters;

var<storage, read_write> spatial_index: array<f32>;

fn word_of(node: u32) -> u32 {
    return grid_of_species(parameters.part.level).tree + node * NODE_WORDS;
}

fn set_corner(word: u32, corner: vec3f) {
    spatial_index[word] = corner.x;
    spatial_index[word + 1u] = corner.y;
    spatial_index[word + 2u] = corner.z;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn bound_leaves(thread: Thread) {
    enter_world(thread);
    let grid = grid_of_species(parameters.part.level);
    let leaf = thread_index(thread);
    if leaf >= grid.leaves {
        return;
    }
    // An empty leaf keeps low > high, which searches skip.
    var low = Vector(LARGEST);
    var high = Vector(-LARGEST);
    for (var member = leaf * LEAF; member < min((leaf + 1u) * LEAF, grid.count); member++) {
        let position = old_positions[grid.first_slot + member];
        low = min(low, position);
        high = max(high, position);
    }
    set_corner(word_of(grid.leaves + leaf), widen(low));
    set_corner(word_of(grid.leaves + leaf) + 3u, widen(high));
}

// Builds several levels at once. Each thread takes one node of the level that starts at `part.first`, and fills in its
// subtree bottom-up from the finished level that starts at `part.end`.
@compute @workgroup_size(WORKGROUP_SIZE)
fn bound_branches(thread: Thread) {
    enter_world(thread);
    let top = parameters.part.first + thread_index(thread);
    if top >= 2u * parameters.part.first {
        return;
    }
    for (var width = parameters.part.end / (2u * parameters.part.first); width > 0u; width /= 2u) {
        for (var node = top * width; node < (top + 1u) * width; node++) {
            for (var axis = 0u; axis < DIMENSIONS; axis++) {
                let left = word_of(2u * node) + axis;
                let right = left + NODE_WORDS;
                spatial_index[word_of(node) + axis] = min(spatial_index[left], spatial_index[right]);
                spatial_index[word_of(node) + axis + 3u] = max(spatial_index[left + 3u], spatial_index[right + 3u]);
            }
        }
    }
}
