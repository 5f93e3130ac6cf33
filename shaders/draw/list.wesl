// Turns the bits that `classify` set into a list of slots, by a prefix sum so that every frame has the same order.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::draw::batching::{BOIDS_PER_INSTANCE, LAYERS, MESH_LAYER};

var<storage, read_write> shown: array<u32>;
var<storage, read_write> counts: array<u32>;
var<storage> starts: array<u32>;
// The number of outlines, then the slots of all layers.
var<storage, read_write> listed: array<u32>;
var<storage, read_write> draw_call: vec4u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_shown(thread: Thread) {
    let word = thread_index(thread);
    if word < arrayLength(&shown) {
        counts[word] = countOneBits(shown[word]);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn list_shown(thread: Thread) {
    let word = thread_index(thread);
    let words = arrayLength(&shown);
    if word >= words {
        return;
    }
    var next = starts[word] + 1u;
    for (var bits = shown[word]; bits != 0u; bits &= bits - 1u) {
        listed[next] = (word % (words / LAYERS)) * 32u + firstTrailingBit(bits);
        next++;
    }
    shown[word] = 0u;
    if word == 0u {
        let outlines = starts[MESH_LAYER * (words / LAYERS)];
        listed[0] = outlines;
        draw_call = vec4u(6u * BOIDS_PER_INSTANCE, (outlines + BOIDS_PER_INSTANCE - 1u) / BOIDS_PER_INSTANCE, 0u, 0u);
    }
}
