// Stops what is not finite where a user's rule returns it.

import package::base::attributes::set_attribute;
import package::base::counters::counters;
import package::base::ensemble::seat;
import package::base::finite::{is_finite, is_finite_vector};
import package::base::vector::Vector;
import package::supplied::parameters::parameters;

// The bits of a species' word in `not_finite`. Those from IN_ATTRIBUTE on are one for each attribute.
const IN_SEE = 0u;
const IN_STEER = 1u;
const IN_CHILD = 2u;
const IN_AMOUNT = 3u;
const IN_ATTRIBUTE = 4u;

fn report_not_finite(bit: u32, is_so: bool) {
    if is_so {
        atomicOr(&counters[seat.world].not_finite[parameters.species], 1u << bit);
    }
}

fn added_number(sum: f32, term: f32, is_seen: bool, is_sound: ptr<function, bool>) -> f32 {
    *is_sound &= is_finite(term);
    return sum + select(0.0, term, is_seen & is_finite(term));
}

fn added_vector(sum: Vector, term: Vector, is_seen: bool, is_sound: ptr<function, bool>) -> Vector {
    *is_sound &= is_finite_vector(term);
    return sum + select(Vector(), term, is_seen & is_finite_vector(term));
}

// With no neighbour yet, `least` is 0 and counts for nothing.
fn added_min(least: f32, term: f32, is_seen: bool, is_first: bool, is_sound: ptr<function, bool>) -> f32 {
    let sound = added_number(0.0, term, true, is_sound);
    return select(least, sound, is_seen & (is_first | (sound < least)));
}

fn added_max(greatest: f32, term: f32, is_seen: bool, is_first: bool, is_sound: ptr<function, bool>) -> f32 {
    let sound = added_number(0.0, term, true, is_sound);
    return select(greatest, sound, is_seen & (is_first | (sound > greatest)));
}

// Most attributes seldom change, and a write by row is costly.
fn keep_attribute(index: u32, row: u32, old: f32, next: f32) {
    report_not_finite(IN_ATTRIBUTE + index, !is_finite(next));
    if is_finite(next) & (bitcast<u32>(next) != bitcast<u32>(old)) {
        set_attribute(index, row, next);
    }
}
