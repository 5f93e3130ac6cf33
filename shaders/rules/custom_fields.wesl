// `deposit` and `take`, which a user's rule is given. They only add up its orders, and fields/exchange.wesl fills those
// once the boid has moved.
//
// OWN_DEPOSITS, OWN_TAKES: a bit for each field that the rule may do that with.

import constants::{OWN_DEPOSITS, OWN_TAKES};
import package::base::finite::is_finite;
import package::base::store::set_scratch;
import package::base::types::MOST_FIELDS;
import package::fields::orders::{LARGEST_AMOUNT, deposit_plane, take_plane};
import package::rules::custom_guards::{IN_AMOUNT, report_not_finite};

// For each field.
var<private> deposits: vec4f;
var<private> takes: vec4f;
var<private> are_orders_sound: bool;

fn order_of(field: u32, amount: f32) -> vec4f {
    are_orders_sound &= is_finite(amount);
    let sound = clamp(select(0.0, amount, is_finite(amount)), -LARGEST_AMOUNT, LARGEST_AMOUNT);
    return select(vec4f(), vec4f(sound), vec4u(field) == vec4u(0u, 1u, 2u, 3u));
}

fn deposit(field: u32, amount: f32) {
    deposits += order_of(field, amount);
}

fn take(field: u32, amount: f32) {
    takes += max(order_of(field, amount), vec4f());
}

// One thread may run the rule for two boids.
fn forget_orders() {
    deposits = vec4f();
    takes = vec4f();
    are_orders_sound = true;
}

fn place_orders(slot: u32) {
    report_not_finite(IN_AMOUNT, !are_orders_sound);
    for (var field = 0u; field < MOST_FIELDS; field++) {
        if ((OWN_DEPOSITS >> field) & 1u) == 1u {
            set_scratch(deposit_plane(field), slot, bitcast<u32>(deposits[field]));
        }
        if ((OWN_TAKES >> field) & 1u) == 1u {
            set_scratch(take_plane(field), slot, bitcast<u32>(takes[field]));
        }
    }
}
