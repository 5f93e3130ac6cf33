// Separation, alignment and cohesion. The first pass of the rules: it starts each boid's acceleration and senses.
//
// FLOCKS_WITH: a bit for each species whose members can be neighbours. FLOCKS_WITH_OWN: its own is one.
// SEEKS_NEAREST, HAS_BLIND_ANGLE, SEPARATES, AVERAGES, ALIGNS: which parts are on.
// SEPARATION_FALLOFF, EXCLUDES, ALIGNMENT_MODE, COHESION_MODE: their variants.

const EXCLUDE_NONE = 0u;
const EXCLUDE_PAIR = 1u;
const EXCLUDE_ALL = 2u;

const MATCH = 0u;
const MEAN = 1u;
const UNIT = 2u;

@group(0) @binding(10) var<uniform> part: Part;
@group(0) @binding(11) var<storage, read_write> accelerations: array<Vector>;
@group(0) @binding(12) var<storage, read_write> senses: array<u32>;

struct Sums {
    push: Vector,
    offset: Vector,
    velocity: Vector,
    neighbours: u32,
    // Neighbours that alignment and cohesion leave out.
    excluded: u32,
}

// A boid at rest sees all round.
fn cos_half_view(boid: Boid) -> f32 {
    return select(rules.cos_half_view, -2.0, all(boid.heading == Vector()));
}

fn in_view(boid: Boid, offset: Vector, distance_squared: f32) -> bool {
    return !HAS_BLIND_ANGLE || dot(offset, boid.heading) >= cos_half_view(boid) * sqrt(distance_squared);
}

// Selects instead of branches: lanes seldom agree on who is a neighbour, so a branch would save nothing, and
// it would make the read of the velocity wait for that of the position.
fn visit(boid: Boid, other: Candidate, sums: ptr<function, Sums>) {
    let is_neighbour = other.is_near & (SEEKS_NEAREST || in_view(boid, other.offset, other.distance_squared));
    let is_close = SEPARATES & is_neighbour & (other.distance_squared < rules.separation_radius * rules.separation_radius);
    let is_excluded = is_close & (EXCLUDES != EXCLUDE_NONE);
    let counts = is_neighbour & !is_excluded;
    (*sums).neighbours += u32(is_neighbour);
    (*sums).excluded += u32(is_excluded);
    (*sums).offset += select(Vector(), other.offset, counts);
    if ALIGNS {
        (*sums).velocity += select(Vector(), old_velocities[other.slot], counts);
    }
    if SEPARATES {
        (*sums).push += push_from_boid(SEPARATION_FALLOFF, boid, other, rules.separation_radius, is_close);
    }
}

fn acceleration_from(boid: Boid, found: Found) -> Vector {
    let sums = found.sums;
    // In a sample each neighbour stands for several, so the boid itself counts for less.
    let self_share = rules.self_share / f32(found.stride);
    var separation = sums.push * f32(found.stride);
    if AVERAGES && sums.neighbours > 0u {
        separation = sums.push / (f32(sums.neighbours) + self_share);
    }

    var alignment = Vector();
    var cohesion = Vector();
    if sums.neighbours > sums.excluded && (EXCLUDES != EXCLUDE_ALL || sums.excluded == 0u) {
        let count = f32(sums.neighbours - sums.excluded) + self_share;
        alignment = (sums.velocity + self_share * boid.velocity) / count;
        cohesion = sums.offset / count;
        if ALIGNMENT_MODE == MATCH {
            alignment -= boid.velocity;
        } else if ALIGNMENT_MODE == UNIT {
            alignment = unit(alignment);
        }
        if COHESION_MODE == UNIT {
            cohesion = unit(cohesion);
        }
    }
    return reported(boid.id, SEPARATION, rules.separation_weight * separation)
        + reported(boid.id, ALIGNMENT, rules.alignment_weight * alignment)
        + reported(boid.id, COHESION, rules.cohesion_weight * cohesion);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    let slot = part.first + thread_index(thread);
    if slot >= part.end {
        return;
    }
    let boid = boid_at(slot);
    var found = Found(Sums(), 1u);
    var sampled = false;
    if SEEKS_NEAREST {
        sampled = search_nearest(boid);
        var sums = Sums();
        for (var place = 0u; place < SHORTLIST; place++) {
            let other = nearest.slots[place];
            if other != NONE {
                let offset = offset_to(boid.position, old_positions[other]);
                visit(boid, Candidate(other, offset, nearest.distances_squared[place], true), &sums);
            }
        }
        found.sums = sums;
    } else {
        found = search_within(boid, FLOCKS_WITH, rules.vision_radius);
        sampled = found.stride > 1u;
    }
    if boid.id == step.inspected {
        tally.report.farthest = select(rules.vision_radius * rules.vision_radius, kth_distance_squared(), SEEKS_NEAREST);
        tally.report.farthest_id = nearest.ids[SHORTLIST - 1u];
    }
    accelerations[slot] = acceleration_from(boid, found);
    senses[slot] = note_sampling(min(found.sums.neighbours * found.stride, NEIGHBOUR_BITS), sampled);
    notice_cut_loops();
}
