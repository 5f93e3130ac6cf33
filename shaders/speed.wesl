// Work of a known size, by which src/gpu/speed.rs times an adapter. A turn of the loop reads and computes about as much
// as a search for neighbours does for one candidate in 3D.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};

const TURNS = 256u;
const RECORDS = 4096u;

// Two for each record.
var<storage> vectors: array<vec4f>;
var<storage, read_write> outcome: vec4f;

@compute @workgroup_size(WORKGROUP_SIZE)
fn show_speed(thread: Thread) {
    let own = thread_index(thread);
    let here = vectors[own % RECORDS].xyz + f32(thread.lane.x);
    var push = vec3f();
    var offsets = vec3f();
    var headings = vec3f();
    var count = 0u;
    for (var turn = 0u; turn < TURNS; turn++) {
        let other = (own + turn) % RECORDS;
        let offset = vectors[other].xyz - here;
        let squared = dot(offset, offset);
        let is_near = squared < 4096.0;
        push += select(vec3f(), offset * inverseSqrt(squared + 1.0), squared < 256.0);
        offsets += select(vec3f(), offset, is_near);
        headings += select(vec3f(), vectors[RECORDS + other].xyz, is_near);
        count += u32(is_near);
    }
    // No thread gets here with so much, but a compiler can't know that, and must keep the work.
    if dot(push, offsets + headings) > 1e30 {
        outcome = vec4f(push, f32(count));
    }
}
