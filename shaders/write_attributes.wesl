// Writes a list of words to their places among the attributes. One upload then serves ids that lie far apart.

import package::base::attributes::attributes;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};

// Each is a place and a word.
var<storage> writes: array<vec2u>;
var<uniform> write_count: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn write_attributes(thread: Thread) {
    if thread_index(thread) < write_count {
        let write = writes[thread_index(thread)];
        attributes[write.x] = write.y;
    }
}
