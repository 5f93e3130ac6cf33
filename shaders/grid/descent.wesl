// A walk down a tree of boxes. It has no stack, but a bit for each level.

import package::base::ration::may_look;
import package::base::types::{LEAF, Grid};

// Few boids search a tree, so none has a free ration. Each draws on the pool for this many candidates at a time.
const DRAW = 64u;

// The candidates of this thread so far.
var<private> looked_at: u32;

struct Descent {
    node: u32,
    // A level's bit is set if the sibling there is still to be visited.
    due: u32,
}

fn from_root() -> Descent {
    return Descent(1u, 0u);
}

// `child` is 0 or 1.
fn descended(at: Descent, child: u32, is_sibling_due: bool) -> Descent {
    return Descent(2u * at.node + child, (at.due << 1u) | u32(is_sibling_due));
}

// To the lowest sibling that is due. If none is, the walk is over, and its node is 0.
fn ascended(at: Descent) -> Descent {
    let levels = firstTrailingBit(at.due | 0x80000000u);
    return Descent(select((at.node >> levels) ^ 1u, 0u, at.due == 0u), (at.due >> levels) ^ 1u);
}

// The first, and the one after the last.
fn slots_of_leaf(grid: Grid, node: u32) -> vec2u {
    let start = (node - grid.leaves) * LEAF;
    return grid.first_slot + vec2u(start, min(start + LEAF, grid.count));
}

fn may_look_at(count: u32) -> bool {
    let is_paid_for = (looked_at - 1u) / DRAW == (looked_at + count - 1u) / DRAW;
    looked_at += count;
    return is_paid_for || may_look(looked_at, DRAW, 1u);
}
