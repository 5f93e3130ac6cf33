// Steering for a place above the neighbours' centre, or in a dive for that centre itself.
//
// The rule keeps no state. A boid that is sinking needs less height to dive, so a dive that has begun goes on until the
// prey is no longer below.

import package::base::level::UP;
import package::base::space::unit;
import package::base::vector::{Vector, narrow};
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::parameters::parameters;

alias Sum = Vector;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    return sum + f32(other.is_averaged) * other.offset;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    let up = narrow(UP);
    let prey = sum * around.share;
    let sinking = saturate(-4.0 * dot(boid.heading, up));
    let diving = saturate(5.0 * (sinking - dot(prey, up) / parameters.stoop_height) - 4.0);
    let aim = unit(prey + 1.5 * parameters.stoop_height * (1.0 - diving) * up);
    let wanted = mix(length(boid.velocity), parameters.stoop_speed, diving) * aim;
    let change = 8.0 * (wanted - boid.velocity) / parameters.stoop_speed;
    return f32(around.share > 0.0) * parameters.stoop_weight * change / max(length(change), 1.0);
}
