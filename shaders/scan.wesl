// Exclusive prefix sum of `counts` into `starts`. A thread takes a run of counts, and a workgroup a block of runs.
//
// PASSES: 1 if there is one block, and only `scan_blocks` runs. 2 if there are few, and each adds up the earlier ones'
// sums for itself. Otherwise `scan_block_sums` does that once for all.

import constants::PASSES;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, group_index, thread_index};

// The number of vec4s that one thread sums.
const RUN = 8u;
const TEAM = 16u;

// A sum, and the largest of its terms.
alias Total = vec2u;

struct Summary {
    largest: u32,
    blocks: array<Total>,
}

var<storage, read_write> counts: array<vec4u>;
var<storage, read_write> starts: array<vec4u>;
var<storage, read_write> summary: Summary;

var<workgroup> of_lane: array<Total, WORKGROUP_SIZE>;
var<workgroup> of_team: array<Total, TEAM>;

fn join(a: Total, b: Total) -> Total {
    return Total(a.x + b.x, max(a.y, b.y));
}

// An exclusive scan across the workgroup. Its two levels take two barriers, where a tree would take sixteen.
fn before_lane(own_lane: u32, own: Total) -> Total {
    of_lane[own_lane] = own;
    workgroupBarrier();
    if own_lane < TEAM {
        var total = Total();
        for (var member = own_lane * TEAM; member < (own_lane + 1u) * TEAM; member++) {
            let term = of_lane[member];
            of_lane[member] = total;
            total = join(total, term);
        }
        of_team[own_lane] = total;
    }
    workgroupBarrier();
    var total = of_lane[own_lane];
    for (var team = 0u; team < own_lane / TEAM; team++) {
        total = join(total, of_team[team]);
    }
    return total;
}

fn run_total(first: u32) -> Total {
    var sum = vec4u();
    var largest = vec4u();
    for (var index = first; index < min(first + RUN, arrayLength(&counts)); index++) {
        let four = counts[index];
        sum += four;
        largest = max(largest, four);
    }
    return Total(dot(sum, vec4u(1)), max(max(largest.x, largest.y), max(largest.z, largest.w)));
}

fn block_count() -> u32 {
    return (arrayLength(&counts) - 1u) / (RUN * WORKGROUP_SIZE) + 1u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_blocks(thread: Thread) {
    let own = run_total(thread_index(thread) * RUN);
    let total = join(before_lane(thread.lane.x, own), own);
    if thread.lane.x == WORKGROUP_SIZE - 1u && group_index(thread) < block_count() {
        summary.blocks[group_index(thread)] = total;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_block_sums(thread: Thread) {
    let share = (block_count() - 1u) / WORKGROUP_SIZE + 1u;
    let first = thread.lane.x * share;
    let end = min(first + share, block_count());
    var own = Total();
    for (var block = first; block < end; block++) {
        own = join(own, summary.blocks[block]);
    }
    var total = before_lane(thread.lane.x, own);
    for (var block = first; block < end; block++) {
        let term = summary.blocks[block];
        summary.blocks[block] = total;
        total = join(total, term);
    }
    if thread.lane.x == WORKGROUP_SIZE - 1u {
        summary.largest = total.y;
    }
}

fn before_block(block: u32, own_lane: u32) -> Total {
    if PASSES != 2u {
        return select(Total(), summary.blocks[min(block, block_count() - 1u)], PASSES == 3u);
    }
    if own_lane < TEAM {
        var total = Total();
        for (var earlier = own_lane; earlier < block; earlier += TEAM) {
            total = join(total, summary.blocks[earlier]);
        }
        of_team[own_lane] = total;
    }
    workgroupBarrier();
    var total = Total();
    for (var team = 0u; team < TEAM; team++) {
        total = join(total, of_team[team]);
    }
    return total;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_blocks(thread: Thread) {
    let first = thread_index(thread) * RUN;
    let block = group_index(thread);
    let earlier = before_block(block, thread.lane.x);
    let own = run_total(first);
    let before = join(earlier, before_lane(thread.lane.x, own));
    if PASSES < 3u && block == block_count() - 1u && thread.lane.x == WORKGROUP_SIZE - 1u {
        summary.largest = max(before.y, own.y);
    }
    var start = before.x;
    for (var index = first; index < min(first + RUN, arrayLength(&counts)); index++) {
        let four = counts[index];
        starts[index] = start + vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
        start += dot(four, vec4u(1));
        counts[index] = vec4u();
    }
}
