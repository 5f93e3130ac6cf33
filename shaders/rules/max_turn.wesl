// Turns a heading back to within some angle of the old one. A boid at rest turns freely.

import package::base::space::unit;
import package::base::vector::{Vector, perpendicular};
import package::step::boid::Boid;
import package::supplied::parameters::parameters;

fn new_heading(boid: Boid, wanted: Vector) -> Vector {
    let heading = boid.heading;
    let ahead = dot(wanted, heading);
    let aside = wanted - ahead * heading;
    // The sine of the excess angle, which unlike a difference of cosines resolves small turns.
    let excess = length(aside) * parameters.cos_max_turn - ahead * parameters.sin_max_turn;
    let reverses = ahead < 0.0 && dot(aside, aside) < 1e-12;
    if all(heading == Vector()) || (excess <= 0.0 && !reverses) {
        return wanted;
    }
    let side = select(unit(aside - dot(aside, heading) * heading), perpendicular(heading), reverses);
    return parameters.cos_max_turn * heading + parameters.sin_max_turn * side;
}
