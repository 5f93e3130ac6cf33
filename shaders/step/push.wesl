// The push of separation, flee and the pointer.

import package::base::space::TINY;
import package::base::vector::Vector;

const LINEAR = 0u;
const INVERSE = 1u;
const SPRING = 2u;
const EXPONENTIAL = 3u;
const SIDESTEP = 4u;

// The length of the push, over the distance. Times the offset it gives the push with no more than one square root.
fn stiffness(falloff: u32, distance_squared: f32, radius: f32) -> f32 {
    let per_distance = select(0.0, inverseSqrt(max(distance_squared, TINY)), distance_squared > TINY);
    switch falloff {
        case INVERSE: { return per_distance * min(per_distance, 10000.0 / max(radius, 1e-14)); }
        case SPRING: { return per_distance * (radius - distance_squared * per_distance); }
        case EXPONENTIAL: { return per_distance * exp(1.0 - 2.0 * distance_squared * per_distance / max(radius, 1e-18)); }
        default: { return 1.0; }
    }
}

// Away from something at `offset`.
fn push(falloff: u32, offset: Vector, radius: f32) -> Vector {
    return -offset * stiffness(falloff, dot(offset, offset), radius);
}
