// Going for worms, and eating them.

import package::base::space::{offset_to, world};
import package::base::counters::step;
import package::base::vector::Vector;
import package::step::boid::{Boid, rules};
import package::step::worms::{NOTICED, NUMBER_BITS, TARGETED, memories, worm_position, worms};

struct Meal {
    is_out: bool,
    number: u32,
    position: Vector,
}

// The worm that a boid goes for. It brings the boid's `memory` of it up to date.
fn target_of(boid: Boid, memory: u32) -> Meal {
    if memory == 0u {
        return Meal();
    }
    let number = (memory + select(0u, step.first_new, memory >= NOTICED)) & NUMBER_BITS;
    let is_out = ((number - step.first_live) & NUMBER_BITS) < step.worm_end - step.first_live
        && worms[number & world.worm_mask].eaten == 0u;
    if !is_out || memory >= NOTICED {
        atomicStore(&memories[boid.id].worm, select(0u, TARGETED | number, is_out));
    }
    return Meal(is_out, number, worm_position(number));
}

fn pull_of(meal: Meal, boid: Boid) -> Vector {
    return select(Vector(), rules.forage_weight * offset_to(boid.position, meal.position), meal.is_out);
}

// `settle_worms` gives the worm to the lowest id that has reached it.
fn claim(meal: Meal, id: u32, position: Vector) {
    let offset = offset_to(position, meal.position);
    if meal.is_out && dot(offset, offset) < rules.eat_radius * rules.eat_radius {
        atomicMin(&worms[meal.number & world.worm_mask].eater, id);
    }
}
