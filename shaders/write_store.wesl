// Writes a list of words to their places in the store. One upload then serves ids that lie far apart.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::store::store;

// Each is a place and a word.
var<storage> writes: array<vec2u>;
var<uniform> write_count: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn write_store(thread: Thread) {
    if thread_index(thread) < write_count {
        let write = writes[thread_index(thread)];
        store[write.x] = write.y;
    }
}
