// Puts each boid's key at its ticket, where the others of its cell can see it.

@group(0) @binding(10) var<storage> positions: array<Vector>;
@group(0) @binding(11) var<storage> ids: array<u32>;
@group(0) @binding(12) var<storage> cell_starts: array<u32>;
@group(0) @binding(13) var<storage> tickets: array<u32>;
@group(0) @binding(14) var<storage, read_write> keys: array<SortKey>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let grid = grid_of(slot);
    let position = positions[slot];
    let cell = cell_index(grid, position);
    let start = cell_starts[cell];
    let in_space = morton(fract(narrow(in_cell_units(grid, position))));
    keys[start + tickets[slot]] = SortKey(select(0u, in_space, cell_starts[cell + 1u] - start > FEW), ids[slot]);
}
