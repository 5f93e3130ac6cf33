// Which thread this is. A dispatch is one row of workgroups or, past the 65,535 that a row holds, rows of a fixed
// length. So no shader needs `num_workgroups`, which naga's HLSL gets wrong in a struct that is passed on.

const WORKGROUP_SIZE = 256u;
const WORKGROUPS_PER_ROW = 4096u;

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    // Only x is used. `local_invocation_index` is the same number, but some drivers work it out from all three.
    @builtin(local_invocation_id) lane: vec3u,
}

fn group_index(thread: Thread) -> u32 {
    return thread.group.y * WORKGROUPS_PER_ROW + thread.group.x;
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread) * WORKGROUP_SIZE + thread.lane.x;
}
