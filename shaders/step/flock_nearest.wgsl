// Flocking with the k nearest.

@group(0) @binding(10) var<uniform> part: Part;

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    let slot = part.first + thread_index(thread);
    if slot >= part.end {
        return;
    }
    let boid = boid_at(slot);
    let sampled = search_nearest(boid);
    var sums = Sums();
    for (var place = 0u; place < SHORTLIST; place++) {
        let other = nearest.slots[place];
        if other != NONE {
            let offset = offset_to(boid.position, old_positions[other]);
            visit(boid, Candidate(other, offset, old_velocities[other], nearest.distances_squared[place], true), &sums);
            if nearest.distances_squared[place] <= TINY && separates_twins() {
                sums.push += parting_push(SEPARATION_FALLOFF, boid, other, rules.separation_radius);
            }
        }
    }
    report_farthest(boid, kth_distance_squared(), nearest.ids[SHORTLIST - 1u]);
    begin_steering(boid, sums, 1u, sampled);
    notice_cut_loops();
}
