// The flocks as a forest of disjoint sets, which many threads may join at once. A boid's parent is in an earlier slot,
// so a flock's root is its first slot, whichever thread comes first.

// By slot: how many slots earlier the parent is. So a cleared buffer has every boid on its own.
var<storage, read_write> parents: array<atomic<u32>>;

fn parent_of(slot: u32) -> u32 {
    return slot - atomicLoad(&parents[slot]);
}

// An ancestor is always as good as the parent, and an earlier one better.
fn adopt(slot: u32, ancestor: u32) {
    atomicMax(&parents[slot], slot - ancestor);
}

// It halves the path that it follows.
fn root_of(slot: u32) -> u32 {
    var child = slot;
    var parent = parent_of(child);
    loop {
        let grandparent = parent_of(parent);
        if grandparent == parent {
            break;
        }
        adopt(child, grandparent);
        child = parent;
        parent = grandparent;
    }
    return parent;
}

fn join(one: u32, other: u32) {
    var roots = vec2u(one, other);
    loop {
        roots = vec2u(root_of(roots.x), root_of(roots.y));
        let later = max(roots.x, roots.y);
        let gap = later - min(roots.x, roots.y);
        if gap == 0u {
            break;
        }
        let former = atomicMax(&parents[later], gap);
        if former == 0u {
            break;
        }
        // Another thread has given that root a parent meanwhile. It keeps only one of the two, so join those.
        roots = vec2u(later - gap, later - former);
    }
}
