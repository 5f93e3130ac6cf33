// Builds a binary tree of boxes over one species' slots, for the searches that its grid serves badly.
// Node 1 is the root, and node n has the children 2n and 2n + 1. `part.level` is the species.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::part::part;
import package::base::space::{LARGEST, world};
import package::base::types::{LEAF, Node};
import package::base::vector::{Vector, widen};

var<storage> old_positions: array<Vector>;
var<storage, read_write> tree: array<Node>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn bound_leaves(thread: Thread) {
    let grid = world.grids[part.level];
    let leaf = thread_index(thread);
    if leaf >= grid.leaves {
        return;
    }
    // An empty box is inside out.
    var low = Vector(LARGEST);
    var high = Vector(-LARGEST);
    for (var index = leaf * LEAF; index < min((leaf + 1u) * LEAF, grid.count); index++) {
        let position = old_positions[grid.first_slot + index];
        low = min(low, position);
        high = max(high, position);
    }
    tree[grid.first_node + grid.leaves + leaf] = Node(widen(low), widen(high));
}

// A thread makes one of the nodes from `part.first` on, and all between it and the finished ones from `part.end` on.
@compute @workgroup_size(WORKGROUP_SIZE)
fn bound_branches(thread: Thread) {
    let base = world.grids[part.level].first_node;
    let top = part.first + thread_index(thread);
    if top >= 2u * part.first {
        return;
    }
    for (var width = part.end / (2u * part.first); width > 0u; width /= 2u) {
        for (var node = top * width; node < (top + 1u) * width; node++) {
            let left = tree[base + 2u * node];
            let right = tree[base + 2u * node + 1u];
            tree[base + node] = Node(min(left.low, right.low), max(left.high, right.high));
        }
    }
}
