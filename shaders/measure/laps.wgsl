// Counts each boid's trips round a wrapping world. It follows every step, while the old positions are still there.

@group(0) @binding(10) var<storage> old_positions: array<Vector>;
@group(0) @binding(11) var<storage> positions: array<Vector>;
@group(0) @binding(12) var<storage> velocities: array<Vector>;
@group(0) @binding(13) var<storage> ids: array<u32>;
// By id.
@group(0) @binding(14) var<storage, read_write> laps: array<vec4i>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_laps(thread: Thread) {
    let slot = thread_index(thread);
    if slot < world.count {
        // The velocity tells a step that is longer than half the world from a short one backwards.
        let unwrapped = old_positions[slot] + world.dt * velocities[slot];
        laps[ids[slot]] += vec4i(vec4f(widen(round((unwrapped - positions[slot]) / world_size())), 0.0));
    }
}
