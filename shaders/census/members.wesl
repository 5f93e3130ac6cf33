// Lists the members of the largest flock for the CPU. Of a large one it lists a sample for the correlation instead,
// and finds where to cut the world open.
//
// IS_LARGE: the species has enough members for that.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::random::{FOR_SOURCES, random};
import package::base::slots::end_slot;
import package::base::space::{world_size, wrapping_axes};
import package::base::vector::{DIMENSIONS, Vector, widen};
import package::census::findings::{MOST_LISTED, findings};
import package::census::largest::{is_large, largest_flock, list_at, listed, root_at, unwrapped};
import package::grid::cells::to_index;
import package::measure::threads::{first_slot, segment};
import package::supplied::columns::{old_positions, old_velocities, rows};
import package::supplied::parameters::parameters;

// The size of that sample, on average. It is twenty standard deviations short of the list's.
const SOURCES = 8192.0;
// Gaps are sought between this many equal parts of an axis.
const BUCKETS = 1024u;

struct Member {
    position: vec3f,
    id: u32,
    velocity: vec3f,
}

var<storage> not_lowest_ids: array<u32>;
// For each segment, axis and bucket: the complement of the bits of the lowest place in it, and the bits of the highest.
var<storage, read_write> buckets: array<array<atomic<u32>, 2>>;
var<storage, read_write> members: array<Member>;

fn first_bucket(axis: u32) -> u32 {
    return (3u * segment() + axis) * BUCKETS;
}

fn raise(bucket: u32, end: u32, word: u32) {
    // Few places are a new extreme, and reading costs far less.
    if atomicLoad(&buckets[bucket][end]) < word {
        atomicMax(&buckets[bucket][end], word);
    }
}

fn note_place(position: Vector) {
    let parts = min(floor(position / world_size() * f32(BUCKETS)), Vector(f32(BUCKETS - 1u)));
    for (var axis = 0u; axis < DIMENSIONS; axis++) {
        if wrapping_axes()[axis] {
            let bits = bitcast<u32>(abs(position[axis]));
            raise(first_bucket(axis) + to_index(parts[axis]), 0u, ~bits);
            raise(first_bucket(axis) + to_index(parts[axis]), 1u, bits);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn list_members(thread: Thread) {
    enter_world(thread);
    let own = &findings[segment()];
    let size = atomicLoad(&(*own).largest);
    let chosen = atomicLoad(&(*own).not_lowest_id);
    var top_speed = 0.0;
    for (var slot = first_slot(thread); slot < end_slot(); slot += parameters.part.stride) {
        let root = root_at(slot);
        if not_lowest_ids[root] == chosen {
            if root == slot {
                atomicStore(&(*own).root, root);
            }
            if (size <= MOST_LISTED) | (random(vec2u(), FOR_SOURCES, rows[slot], 0u).x * f32(size) < SOURCES) {
                list_at(atomicAdd(&(*own).listed, 1u), slot);
            }
            @if(IS_LARGE) {
                note_place(old_positions[slot]);
                top_speed = max(top_speed, length(old_velocities[slot]));
            }
        }
    }
    @if(IS_LARGE) atomicMax(&(*own).top_speed, bitcast<u32>(top_speed));
}

// A thread for each axis.
@compute @workgroup_size(WORKGROUP_SIZE)
fn find_cuts(thread: Thread) {
    enter_world(thread);
    let axis = thread_index(thread);
    if axis >= DIMENSIONS {
        return;
    }
    // The first and last places so far, and the start and the width of the widest gap.
    var first = -1.0;
    var last = 0.0;
    var widest = vec2f();
    for (var bucket = first_bucket(axis); bucket < first_bucket(axis + 1u); bucket++) {
        let not_low = atomicLoad(&buckets[bucket][0]);
        if not_low != 0u {
            let low = bitcast<f32>(~not_low);
            widest = select(widest, vec2f(last, low - last), (first >= 0.0) & (low - last >= widest.y));
            first = select(first, low, first < 0.0);
            last = bitcast<f32>(atomicLoad(&buckets[bucket][1]));
        }
    }
    if first >= 0.0 {
        let across_edge = first + (world_size()[axis] - last);
        // A cut at the edge moves nobody.
        widest = select(widest, vec2f(-1.0, across_edge), across_edge >= widest.y);
        findings[segment()].cuts[axis] = widest.x;
        atomicOr(&findings[segment()].rings, u32(widest.y < parameters.link) << axis);
    }
}

// Copies out those that are listed last: all members, or the outermost of a large flock.
@compute @workgroup_size(WORKGROUP_SIZE)
fn copy_members(thread: Thread) {
    enter_world(thread);
    let flock = largest_flock();
    let count = select(flock.size, atomicLoad(&findings[segment()].outermost), is_large(flock));
    if thread_index(thread) < min(count, MOST_LISTED) {
        let place = parameters.first_listed + thread_index(thread);
        let slot = listed[place];
        let position = select(old_positions[slot], unwrapped(flock, old_positions[slot]), is_large(flock));
        members[place] = Member(widen(position), rows[slot], widen(old_velocities[slot]));
    }
}
