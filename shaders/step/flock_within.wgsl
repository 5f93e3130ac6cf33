// Flocking with all who are within sight.

fn radius_for(species: u32) -> f32 {
    return rules.vision_radius;
}

fn conclude(boid: Boid, sums: Sums, stride: u32) {
    report_farthest(boid, rules.vision_radius * rules.vision_radius, 0u);
    begin_steering(boid, sums, stride, stride > 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn flock(thread: Thread) {
    search_within(thread);
}
