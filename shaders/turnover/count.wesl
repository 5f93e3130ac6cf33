// Copies the sets for the passes that follow, and counts each word's members for the prefix sum.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::turnover::marks::{SETS, flags, words_per_set};

var<storage, read_write> marks: array<u32>;
var<storage, read_write> mark_counts: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_marks(thread: Thread) {
    let word = thread_index(thread);
    if word >= SETS * words_per_set() {
        return;
    }
    var bits = atomicLoad(&flags[word]);
    if word < words_per_set() {
        bits = ~bits;
    } else {
        atomicStore(&flags[word], 0u);
    }
    marks[arrayLength(&marks) - 1u - word] = bits;
    mark_counts[word] = countOneBits(bits);
}
