// The sum of the goals that act on this species.
//
// GOALS: how many do. GOAL_KINDS: a bit for each kind among them, so that the others' code is left out.

import constants::{GOALS, GOAL_KINDS};
import package::base::space::{offset_to, unit, wrapped};
import package::base::vector::{Vector, narrow};
import package::goals::form::into_form;
import package::goals::goal::{Goal, goal_at};
import package::goals::path::along_path;
import package::goals::turbulence::turbulence;
import package::goals::vortex::round_vortex;
import package::step::boid::Boid;

// The variants of `GoalKind`.
const POINT = 0u;
const DIRECTION = 1u;
const PATH = 2u;
const FORM = 3u;
const VORTEX = 4u;
const TURBULENCE = 5u;

fn is_a(goal: Goal, kind: u32) -> bool {
    return ((GOAL_KINDS >> kind) & 1u) != 0u && goal.kind == kind;
}

fn to_point(goal: Goal, boid: Boid) -> Vector {
    let offset = offset_to(boid.position, wrapped(narrow(goal.centre)));
    let is_in_reach = goal.radius == 0.0 || dot(offset, offset) <= goal.radius * goal.radius;
    return select(0.0, goal.weight, is_in_reach) * unit(offset);
}

fn force(boid: Boid) -> Vector {
    var sum = Vector();
    for (var index = 0u; index < GOALS; index++) {
        let goal = goal_at(index, boid.id);
        if goal.weight == 0.0 {
            continue;
        }
        if is_a(goal, POINT) {
            sum += to_point(goal, boid);
        } else if is_a(goal, DIRECTION) {
            sum += goal.weight * narrow(goal.axis_or_size);
        } else if is_a(goal, PATH) {
            sum += along_path(goal, boid);
        } else if is_a(goal, FORM) {
            sum += into_form(goal, boid);
        } else if is_a(goal, VORTEX) {
            sum += round_vortex(goal, boid);
        } else if is_a(goal, TURBULENCE) {
            sum += turbulence(goal, boid.position);
        }
    }
    return sum;
}
