// Takes each boid's plan to its next stage, after the move. Only approach.wesl ends a landing.
//
// PERCHED: the place of that attribute.

import constants::{HAS_OBSTACLES, PERCHED};
import package::base::attributes::{attribute_of, set_attribute};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::{hash_of_id, id_of};
import package::base::obstacle_tree::{first_near, next_near};
import package::base::random::{FOR_PERCHING, quick_random, random, random_bits};
import package::base::slots::end_slot;
import package::base::space::{open_axes, unit, world};
import package::base::types::{NONE, PREDATOR_IN_SIGHT};
import package::perch::approach::{LEAVING_MOMENTS, flare_distance, seated};
import package::perch::claim::{claim_of, claims};
import package::perch::places::{Place, across, is_perch, is_place_of, place_at, places_of};
import package::perch::plan::{
    CHOSEN, FLARING, FLYING, HOMING, LANDING, LEAVING, LOOKING, Plan, SITTING, facing_along, plan_of, set_plan,
};
import package::step::contact::contact_with;
import package::step::pointer::offset_to_pointer;
import package::supplied::columns::{old_positions, positions, rows, senses};
import package::supplied::parameters::parameters;

// In each step it takes the nearest free one of twice this many places. So a flock comes down on what is below it.
const PAIRS_TRIED = 4u;
// Birds like wires, so one counts as only this share of its distance away.
const WIRES_GAP = 0.3;
const LOOKING_STEPS = 40.0;
// In moments: the time that it may lose on its way, and the time after an alarm in which it has no urge.
const PATIENCE = 80.0;
const WARINESS = 12.0;
// It follows a neighbour's alarm in about the time that it would take to fly this many times its spacing.
const STARTLE_SPACINGS = 1.5;

struct Percher {
    slot: u32,
    row: u32,
    id: u32,
    position: vec3f,
}

fn is_afraid(own: Percher) -> bool {
    let is_poked = world.step.pointer_weight > 0.0 && length(offset_to_pointer(own.position)) < world.step.pointer_radius;
    return is_poked || (senses[own.slot] & PREDATOR_IN_SIGHT) != 0u;
}

// Whether the point is in no obstacle, the `exempt` one aside.
fn is_open(point: vec3f, exempt: u32) -> bool {
    var is_so = true;
    for (var leaf = first_near(point, 0.0); HAS_OBSTACLES && leaf != 0u; leaf = next_near(leaf, point, 0.0)) {
        let contact = contact_with(leaf, point);
        is_so = is_so && (contact.distance > 0.0 || contact.index == exempt);
    }
    return is_so;
}

fn is_on_perch(point: vec3f) -> bool {
    let reach = 0.5 * parameters.perch_spacing;
    var is_so = false;
    for (var leaf = first_near(point, reach); HAS_OBSTACLES && leaf != 0u; leaf = next_near(leaf, point, reach)) {
        let contact = contact_with(leaf, point);
        is_so = is_so || (contact.distance < reach && is_perch(contact.index));
    }
    return is_so;
}

// Another obstacle may cover a place, or it may lie beyond the world's edge.
fn is_usable(place: Place) -> bool {
    var is_so = all(open_axes() | ((place.point >= vec3f()) & (place.gate < world.size)));
    for (var third = 0u; third < 3u && is_so; third++) {
        let point = mix(place.point, place.gate, 0.02 + 0.49 * f32(third));
        is_so = is_open(point, select(place.obstacle, NONE, third == 2u));
    }
    return is_so;
}

fn look(own: Percher, plan: Plan) -> Plan {
    let range = places_of(parameters.part.level);
    var best = 0u;
    var least = 3e38;
    for (var pair = 0u; pair < PAIRS_TRIED && range.y > 0u; pair++) {
        let bits = random_bits(world.step.random_key, FOR_PERCHING, own.id, 2u + pair);
        for (var half = 0u; half < 2u; half++) {
            let index = range.x + select(bits.x, bits.y, half == 1u) % range.y;
            if atomicLoad(&claims[index]) == 0u {
                let place = place_at(index);
                let gap = distance(place.point, own.position) * select(1.0, WIRES_GAP, any(across(place.obstacle) != vec3f()));
                best = select(best, index, gap < least);
                least = min(least, gap);
            }
        }
    }
    if best != 0u && is_usable(place_at(best)) {
        return Plan(CHOSEN, best, facing_at(own, place_at(best)), false, plan.wait);
    }
    if plan.wait < LOOKING_STEPS * world.dt {
        return Plan(LOOKING, 0u, 0u, false, plan.wait + world.dt);
    }
    return Plan();
}

// It sits about the way that it has come, and across a wire.
fn facing_at(own: Percher, place: Place) -> u32 {
    let whim = quick_random(vec2u(own.id, world.step.random_key.x)) - 0.5;
    let way = unit((place.point - own.position) * vec3f(1.0, 0.0, 1.0)) + 1.2 * vec3f(whim.x, 0.0, whim.y);
    let side = unit(across(place.obstacle));
    return facing_along(0.2 * way + select(-side, side, dot(way, side) >= 0.0));
}

fn wary() -> Plan {
    return Plan(FLYING, 0u, 0u, false, WARINESS * parameters.moment);
}

fn fly(own: Percher, plan: Plan) -> Plan {
    let has_urge = random(world.step.random_key, FOR_PERCHING, own.id, 0u).x < parameters.perch_chance;
    return Plan(select(FLYING, LOOKING, has_urge && plan.wait <= 0.0), 0u, 0u, false, max(plan.wait - world.dt, 0.0));
}

fn come_in(own: Percher, given: Plan) -> Plan {
    var plan = given;
    let place = place_at(plan.place);
    let gap = distance(place.point, own.position);
    let progress = distance(place.point, old_positions[own.slot]) - gap;
    plan.wait = max(plan.wait + world.dt - progress / parameters.perch_speed, 0.0);
    if plan.stage == LANDING {
        return plan;
    }
    if plan.wait > PATIENCE * parameters.moment {
        return wary();
    }
    if distance(place.gate, own.position) < 0.7 * distance(place.gate, place.point) {
        return Plan(LANDING, plan.place, plan.facing, false, 0.0);
    }
    plan.stage = select(HOMING, FLARING, gap < flare_distance(place));
    if plan.stage == FLARING && given.stage != FLARING {
        plan.facing = facing_at(own, place);
    }
    return plan;
}

fn sit(own: Percher, given: Plan) -> Plan {
    var plan = given;
    plan.wait = min(plan.wait, parameters.most_rest) - world.dt;
    if plan.is_alarmed {
        let temper = 0.5 + quick_random(vec2u(own.id, FOR_PERCHING)).x;
        plan.wait = min(plan.wait, temper * STARTLE_SPACINGS * parameters.perch_spacing / parameters.perch_speed);
    }
    if is_afraid(own) || plan.wait < 0.0 {
        return Plan(LEAVING, 0u, plan.facing, plan.is_alarmed || is_afraid(own), 0.0);
    }
    return plan;
}

fn leave(own: Percher, plan: Plan) -> Plan {
    let is_out = is_open(own.position, NONE) || plan.wait > PATIENCE * parameters.moment;
    if plan.wait < LEAVING_MOMENTS * parameters.moment || !is_out {
        return Plan(LEAVING, 0u, plan.facing, plan.is_alarmed, plan.wait + world.dt);
    }
    if plan.is_alarmed {
        return wary();
    }
    return Plan();
}

// For one that is marked as perched, and doesn't sit yet.
fn settle(own: Percher, plan: Plan) -> Plan {
    if plan.stage == LOOKING {
        return look(own, plan);
    }
    if plan.place != 0u {
        return Plan(LANDING, plan.place, plan.facing, false, 0.0);
    }
    if is_on_perch(own.position) {
        return seated(own.id, Plan(SITTING, 0u, own.id * 23u % 64u, false, 0.0));
    }
    return look(own, Plan());
}

fn next_plan(own: Percher, given: Plan, is_marked: bool) -> Plan {
    var plan = given;
    let is_its_own = is_place_of(parameters.part.level, plan.place)
        && atomicLoad(&claims[plan.place]) == claim_of(plan, own.row);
    if plan.place != 0u && !is_its_own {
        plan = Plan(LOOKING, 0u, 0u, false, 0.0);
    }
    if plan.stage == SITTING {
        if !is_marked || (plan.place == 0u && !is_on_perch(own.position)) {
            return Plan(LEAVING, 0u, plan.facing, false, 0.0);
        }
        return sit(own, plan);
    }
    if is_marked {
        return settle(own, plan);
    }
    if plan.stage == LEAVING {
        return leave(own, plan);
    }
    if plan.stage < LANDING && is_afraid(own) {
        return wary();
    }
    if plan.stage == FLYING {
        return fly(own, plan);
    }
    if plan.stage == LOOKING {
        return look(own, plan);
    }
    return come_in(own, plan);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn plan_perching(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let row = rows[slot];
    let is_marked = attribute_of(PERCHED, row) >= 0.5;
    let plan = next_plan(Percher(slot, row, hash_of_id(id_of(row)), positions[slot]), plan_of(row), is_marked);
    set_plan(row, plan);
    set_attribute(PERCHED, row, f32(is_marked && plan.stage != FLYING && plan.stage != LEAVING));
}
