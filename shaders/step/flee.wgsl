// Adds the push away from predators.
//
// FLEES: a bit for each feared species. FLEE_FALLOFF: how their push falls off.

@group(0) @binding(10) var<uniform> part: Part;
@group(0) @binding(11) var<storage, read_write> accelerations: array<Vector>;
@group(0) @binding(12) var<storage, read_write> senses: array<u32>;

struct Sums {
    push: Vector,
    alarm: u32,
}

fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    if !other.is_near {
        return;
    }
    let offset = other.offset;
    let distance_squared = other.distance_squared;
    (*sums).alarm |= PREDATOR_IN_SIGHT | select(0u, PREDATOR_CLOSE, distance_squared < rules.close_radius * rules.close_radius);
    if FLEE_FALLOFF != SIDESTEP {
        (*sums).push += push_from_boid(FLEE_FALLOFF, boid, other, rules.flee_radius, true);
        return;
    }
    let velocity = old_velocities[other.slot];
    let path = unit(velocity);
    let aside = dot(offset, path) * path - offset;
    // Dead ahead, what is left of `aside` is rounding and has no direction.
    if dot(aside, aside) > 1e-12 * distance_squared {
        (*sums).push += (rules.flee_radius - sqrt(distance_squared)) * length(velocity) * unit(aside);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn flee(thread: Thread) {
    let slot = part.first + thread_index(thread);
    if slot >= part.end {
        return;
    }
    let boid = boid_at(slot);
    let found = search_within(boid, FLEES, rules.flee_radius);
    if found.sums.alarm != 0u || found.stride > 1u {
        accelerations[slot] += reported(boid.id, FLEE, rules.flee_weight * f32(found.stride) * found.sums.push);
        senses[slot] = note_sampling(senses[slot] | found.sums.alarm, found.stride > 1u);
    }
    notice_cut_loops();
}
