// Moves the worms with a world that changes its size.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::step::worms::worms;

var<uniform> stretch: vec3f;

@compute @workgroup_size(WORKGROUP_SIZE)
fn stretch_worms(thread: Thread) {
    if thread_index(thread) < arrayLength(&worms) {
        worms[thread_index(thread)].position *= stretch;
    }
}
