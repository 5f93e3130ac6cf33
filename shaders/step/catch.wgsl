// Each boid looks for the hunter that catches it, so none is caught twice. `advance` then moves it.
//
// HUNTERS: a bit for each species that catches this one.

@group(0) @binding(10) var<uniform> part: Part;
@group(0) @binding(11) var<storage, read_write> senses: array<u32>;
@group(0) @binding(12) var<storage, read_write> memories: array<Memory>;

struct Sums {
    // The complement of the lowest id, so that 0 means nobody.
    captor: u32,
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if other.is_near {
        (*sums).captor = max((*sums).captor, ~ids[other.slot]);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn catch_prey(thread: Thread) {
    let slot = part.first + thread_index(thread);
    if slot >= part.end {
        return;
    }
    let boid = boid_at(slot);
    var captor = NONE;
    var sampled = false;
    for (var left = HUNTERS; left != 0u; left &= left - 1u) {
        let species = firstTrailingBit(left);
        let found = search_within(boid, 1u << species, rules.hunter_reach[species / 4u][species % 4u]);
        captor = min(captor, ~found.sums.captor);
        sampled |= found.stride > 1u;
    }
    if sampled {
        senses[slot] = note_sampling(senses[slot], true);
    }
    if captor != NONE {
        senses[slot] |= CAUGHT;
        atomicAdd(&memories[captor].fed, 1u);
        if atomicAdd(&tally.catches[0], 1u) == NONE {
            atomicAdd(&tally.catches[1], 1u);
        }
        log_event(BOID_CAUGHT, boid.id, vec2u(captor, 0u));
    }
    notice_cut_loops();
}
