// The push of separation, flee and the pointer.

const LINEAR = 0u;
const INVERSE = 1u;
const SPRING = 2u;
const EXPONENTIAL = 3u;
const SIDESTEP = 4u;

fn strength(falloff: u32, distance: f32, radius: f32) -> f32 {
    switch falloff {
        case INVERSE: { return 1.0 / max(distance, max(radius / 10000.0, 1e-18)); }
        case SPRING: { return radius - distance; }
        case EXPONENTIAL: { return exp(1.0 - 2.0 * distance / max(radius, 1e-18)); }
        default: { return distance; }
    }
}

// Away from something at `offset`.
fn push(falloff: u32, offset: Vector, radius: f32) -> Vector {
    if falloff == LINEAR {
        return -offset;
    }
    return -unit(offset) * strength(falloff, length(offset), radius);
}

// Away from the boid in slot `other`. Two at one point part in opposite directions.
fn push_from_boid(falloff: u32, boid: Boid, other: u32, offset: Vector, radius: f32) -> Vector {
    if dot(offset, offset) > TINY {
        return push(falloff, offset, radius);
    }
    let other_id = ids[other];
    let direction = random_direction(step.random_key, FOR_PARTING, min(boid.id, other_id), max(boid.id, other_id));
    return direction * select(-1.0, 1.0, boid.id < other_id) * strength(falloff, 0.5 * radius, radius);
}
