// One atomic add gives both a cell's count and the boid's ticket: a place in the cell, in no order.

@group(0) @binding(10) var<storage> positions: array<Vector>;
@group(0) @binding(11) var<storage, read_write> cell_counts: array<atomic<u32>>;
@group(0) @binding(12) var<storage, read_write> tickets: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count(thread: Thread) {
    let slot = thread_index(thread);
    if slot < world.count {
        tickets[slot] = atomicAdd(&cell_counts[cell_index(grid_of(slot), positions[slot])], 1u);
    }
}
