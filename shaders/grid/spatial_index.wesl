// The spatial index as searches read it: the first slot of each cell, then the trees of bounding boxes and the lists
// of deferred boids. They share a buffer, since a pass has only 8.

import package::base::types::Grid;
import package::base::vector::{Vector, narrow};

// The low corner and the high one, of three words each.
const NODE_WORDS = 6u;

// A box round some consecutive slots.
struct Node {
    low: Vector,
    high: Vector,
}

var<storage> spatial_index: array<u32>;

// How many boids are in the cells before it.
fn cell_start(cell: u32) -> u32 {
    return spatial_index[cell];
}

// The same as a slot.
fn first_slot_of(grid: Grid, cell: u32) -> u32 {
    @if(TURNOVER) return cell_start(cell) + grid.gap;
    @if(!TURNOVER) return cell_start(cell);
}

fn corner_at(word: u32) -> Vector {
    return narrow(bitcast<vec3f>(vec3u(spatial_index[word], spatial_index[word + 1u], spatial_index[word + 2u])));
}

// Node 1 is the root, and node n has the children 2n and 2n + 1.
fn tree_node(grid: Grid, node: u32) -> Node {
    let word = grid.tree + node * NODE_WORDS;
    return Node(corner_at(word), corner_at(word + 3u));
}
