// Fixed wings, after Hildenbrandt, Carere and Hemelrijk (2010). A bird can't push itself sideways: it rolls towards its
// steering, and the tilted lift turns it. The rest of the steering acts as it is.
//
// BANK: the place of that attribute. DODGES: the species does, and DODGE is the place of that one.

import constants::BANK;
@if(DODGES) import constants::DODGE;
import package::base::attributes::{attribute_of, set_attribute};
import package::base::circle::TAU;
import package::base::level::{UP, right_of};
import package::base::space::LARGEST;
import package::base::vector::{Vector, narrow, widen};
import package::step::boid::Boid;
import package::supplied::parameters::{flight_speed, parameters};

fn wanted_bank(boid: Boid, sideways: f32) -> f32 {
    var wanted = clamp(
        degrees(atan(clamp(sideways / parameters.gravity, -8.0, 8.0))),
        -parameters.max_bank,
        parameters.max_bank,
    );
    @if(DODGES) {
        let progress = fract(max(attribute_of(DODGE, boid.row), 0.0)) / parameters.rolling_share;
        wanted += select(0.0, parameters.dodge_angle * sin(TAU * progress), progress < 1.0);
    }
    return wanted;
}

// What the wings add to `steering`.
fn acceleration(boid: Boid, steering: Vector) -> Vector {
    let heading = widen(boid.heading);
    let right = right_of(heading);
    let sideways = dot(widen(steering), right);
    let old_bank = attribute_of(BANK, boid.row);
    let roll = clamp(
        (wanted_bank(boid, sideways) - old_bank) * parameters.roll_share,
        -parameters.most_roll,
        parameters.most_roll,
    );
    let bank = clamp(old_bank + roll, -parameters.max_bank, parameters.max_bank);
    set_attribute(BANK, boid.row, bank);

    // It pulls up in a turn by as much as keeps its height.
    let tilt = radians(bank);
    let pace = min(length(boid.velocity) / max(flight_speed(boid.id), 1e-18), 1e6);
    let lift = min(parameters.gravity * pace * pace / cos(tilt), LARGEST);
    let own_up = cos(tilt) * cross(right, heading) + sin(tilt) * right;
    let thrust_less_drag = (parameters.gravity - lift) * parameters.drag_to_lift;
    return narrow(lift * own_up - parameters.gravity * UP + thrust_less_drag * heading - sideways * right);
}
