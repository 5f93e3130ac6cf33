// `die` and `breed`, which a user's rule is given. They only note a wish, and the stage in turnover/ grants it.

import package::base::finite::{is_finite, is_finite_vector};
import package::base::space::{LARGEST, Motion};
import package::base::vector::Vector;
import package::rules::custom_guards::{IN_CHILD, report_not_finite};
import package::step::boid::Boid;
import package::step::fate::{CHOSE_TO_DIE, HAS_BRED, add_to_fate};
import package::step::litter::{set_litter_attribute, set_litter_motion};
import package::supplied::custom_members::bequeath_attributes;
import package::supplied::custom_scope::Attributes;

var<private> wishes: u32;
var<private> child_attributes: Attributes;
var<private> child_motion: Motion;

fn die() {
    wishes |= CHOSE_TO_DIE;
}

fn breed(attributes: Attributes, position: Vector, velocity: Vector) {
    wishes |= HAS_BRED;
    child_attributes = attributes;
    child_motion = Motion(position, velocity);
}

// One thread may run the rule for two boids.
fn forget_wishes() {
    wishes = 0u;
}

fn keep_wishes(slot: u32) {
    if wishes != 0u {
        add_to_fate(slot, wishes);
    }
}

// In place of what is not finite, a child has what its parent had.
fn keep_child(parent: Boid) {
    if (wishes & HAS_BRED) != 0u {
        let position = sound_or(parent.position, child_motion.position);
        set_litter_motion(parent.slot, Motion(position, sound_or(parent.velocity, child_motion.velocity)));
        bequeath_attributes(parent.slot, parent.own.attributes, child_attributes);
    }
}

fn sound_or(fallback: Vector, given: Vector) -> Vector {
    report_not_finite(IN_CHILD, !is_finite_vector(given));
    return clamp(select(fallback, given, is_finite_vector(given)), Vector(-LARGEST), Vector(LARGEST));
}

fn bequeath(index: u32, slot: u32, fallback: f32, given: f32) {
    report_not_finite(IN_CHILD, !is_finite(given));
    set_litter_attribute(index, slot, select(fallback, given, is_finite(given)));
}
