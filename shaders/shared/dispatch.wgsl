// A dispatch is a rectangle of workgroups, since one row holds only 65,535.

const WORKGROUP_SIZE = 256u;

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

fn group_index(thread: Thread) -> u32 {
    return thread.group.y * thread.groups.x + thread.group.x;
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread) * WORKGROUP_SIZE + thread.lane;
}
