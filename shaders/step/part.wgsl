// The push from another boid, which may be at the very same point.

// Zero unless it `applies`. Two at one point part in opposite directions.
fn push_from_boid(falloff: u32, boid: Boid, other: Candidate, radius: f32, applies: bool) -> Vector {
    var away = select(Vector(), push(falloff, other.offset, radius), applies);
    if applies & (other.distance_squared <= TINY) {
        let other_id = ids[other.slot];
        let direction = random_direction(step.random_key, FOR_PARTING, min(boid.id, other_id), max(boid.id, other_id));
        away = direction * select(-1.0, 1.0, boid.id < other_id) * strength(falloff, 0.5 * radius, radius);
    }
    return away;
}
