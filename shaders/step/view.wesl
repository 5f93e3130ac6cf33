// What a boid can see of what is round it.
//
// HAS_BLIND_ANGLE: it can't see all round.

import constants::HAS_BLIND_ANGLE;
import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

// A boid at rest sees all round.
fn cos_half_view(boid: Boid) -> f32 {
    return select(parameters.cos_half_view, -2.0, all(boid.heading == Vector()));
}

fn in_view(boid: Boid, offset: Vector, distance_squared: f32) -> bool {
    return !HAS_BLIND_ANGLE || dot(offset, boid.heading) >= cos_half_view(boid) * sqrt(distance_squared);
}
