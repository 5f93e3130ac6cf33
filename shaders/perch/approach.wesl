// The move of a boid whose species perches. On its way to a place and away from one, this takes over from the rules, so
// that it gets there whatever they are.
//
// PERCHED: the place of that attribute. HAS_BANK: the species flies, and BANK is the place of that one.

import constants::{BANK, HAS_BANK, HAS_OBSTACLES, OBSTACLES_MOVE, PERCHED};
import package::base::attributes::{attribute_of, set_attribute};
import package::base::level::UP;
import package::base::random::{FOR_PERCHING, random};
import package::base::space::{Motion, apply_edges, unit, world};
import package::perch::places::{Place, bulk_of, is_place_of, place_at};
import package::perch::plan::{
    CHOSEN, FLARING, LANDING, LEAVING, Plan, SITTING, direction_of_facing, plan_of, set_plan,
};
import package::step::boid::Boid;
import package::step::obstacles::{move_among_obstacles, way_out};
import package::supplied::parameters::parameters;

const LEAVING_MOMENTS = 2.0;
// The lost moments after which it heeds nothing but its place.
const STUBBORNNESS = 16.0;
// How far above the gate it aims, for each unit that it has still to go on the level.
const GLIDE_SLOPE = 0.3;
const LEVEL = vec3f(1.0, 0.0, 1.0);

// Where it has ended its move, for `after_move` to tell whether it was caught.
var<private> moved_to: vec3f;

fn flare_distance(place: Place) -> f32 {
    return 0.6 * parameters.perch_speed * parameters.moment + distance(place.gate, place.point);
}

// It brakes evenly. Lost time hurries it, so that it catches up with a perch that moves.
fn speed_at(gap: f32, plan: Plan) -> f32 {
    let braking = sqrt(saturate(gap / (2.5 * parameters.perch_speed * parameters.moment)));
    return parameters.perch_speed * max(braking, 0.1 + 0.06 * plan.wait / parameters.moment);
}

fn aim_of(position: vec3f, place: Place) -> vec3f {
    let bulk = bulk_of(place.obstacle);
    let offset = position - bulk[0];
    if bulk[1].y > 0.0 && offset.y < -bulk[1].y {
        // From below, the way is round the nearest side.
        let half = bulk[1] + 2.0 * flare_distance(place);
        let inside = half - abs(offset);
        let side = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), inside.x < inside.z);
        let beside = mix(clamp(offset, -half, half), select(-half, half, offset >= vec3f()), side);
        return (bulk[0] + beside) * LEVEL + place.gate.y * UP;
    }
    return place.gate + GLIDE_SLOPE * length((place.gate - position) * LEVEL) * UP;
}

// `free` is the velocity that the rules give it.
fn homing_velocity(boid: Boid, plan: Plan, free: vec3f) -> vec3f {
    let place = place_at(plan.place);
    let way = aim_of(boid.position, place) - boid.position;
    let gap = distance(place.point, boid.position);
    let speed = min(speed_at(gap, plan), length(way) / world.dt);
    let nearness = 1.0 - smoothstep(2.0, 7.0, gap / (parameters.perch_speed * parameters.moment));
    let will = max(nearness, saturate(plan.wait / (STUBBORNNESS * parameters.moment)));
    let own = mix(free, boid.velocity, will);
    let lag = min(mix(4.0, 0.3, will * will) * parameters.moment, 0.25 * length(way) / max(length(own), 1e-18));
    let share = 1.0 - exp(-world.dt / max(lag, 1e-18));
    return unit(mix(unit(own), unit(way), share) + 1e-3 * UP) * mix(length(own), speed, share);
}

// It springs up, and levels off as it gathers speed. A mesh's distance field is thicker than the mesh, so it first
// climbs straight out of that.
fn leaving_velocity(boid: Boid, plan: Plan, free: vec3f, is_inside: bool) -> vec3f {
    let through = saturate(plan.wait / (LEAVING_MOMENTS * parameters.moment));
    let level = unit(unit(free * LEVEL) + 0.8 * direction_of_facing(plan.facing) + unit(boid.velocity * LEVEL));
    let way = unit(level + select(mix(1.4, 0.4, through), 3.0, is_inside) * UP);
    return mix(boid.velocity, parameters.perch_speed * way, 1.0 - exp(-1.6 * world.dt / parameters.moment));
}

// With the time that it will stay.
fn seated(id: u32, plan: Plan) -> Plan {
    let share = random(world.step.random_key, FOR_PERCHING, id, 1u).x;
    return Plan(SITTING, plan.place, plan.facing, false, mix(parameters.least_rest, parameters.most_rest, share));
}

fn land(boid: Boid, plan: Plan, is_marked: bool) -> Motion {
    let point = place_at(plan.place).point;
    let way = point - boid.position;
    let speed = speed_at(length(way), plan);
    if length(way) > speed * world.dt && !is_marked {
        return Motion(boid.position + speed * world.dt * unit(way), speed * unit(way));
    }
    set_plan(boid.row, seated(boid.id, plan));
    set_attribute(PERCHED, boid.row, 1.0);
    return Motion(point, vec3f());
}

fn motion_by_plan(boid: Boid, free: vec3f) -> Motion {
    let plan = plan_of(boid.row);
    let has_place = is_place_of(parameters.species, plan.place);
    let is_marked = attribute_of(PERCHED, boid.row) >= 0.5;
    if HAS_BANK && (plan.stage >= FLARING || is_marked) {
        let is_upright = plan.stage == SITTING || is_marked;
        set_attribute(BANK, boid.row, select(0.5 * attribute_of(BANK, boid.row), 0.0, is_upright));
    }
    if plan.stage == LANDING && has_place {
        return land(boid, plan, is_marked);
    }
    if plan.stage == SITTING && has_place {
        let point = place_at(plan.place).point;
        return Motion(point, select(vec3f(), (point - boid.position) / world.dt, OBSTACLES_MOVE));
    }
    if plan.stage == SITTING || is_marked {
        return Motion(boid.position, vec3f());
    }
    var velocity = free;
    var is_hindered = HAS_OBSTACLES;
    if plan.stage == LEAVING {
        is_hindered = HAS_OBSTACLES && all(way_out(boid.position, 0.0) == vec3f());
        velocity = leaving_velocity(boid, plan, free, HAS_OBSTACLES && !is_hindered);
    } else if plan.stage >= CHOSEN && has_place {
        velocity = homing_velocity(boid, plan, free);
    }
    if is_hindered {
        return move_among_obstacles(Motion(boid.position, velocity), boid.id);
    }
    return apply_edges(Motion(boid.position + world.dt * velocity, velocity));
}

fn move_or_perch(boid: Boid, free: vec3f) -> Motion {
    let motion = motion_by_plan(boid, free);
    moved_to = motion.position;
    return motion;
}
