// The push of separation, flee and the pointer.

import package::base::space::unit;
import package::base::vector::Vector;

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
