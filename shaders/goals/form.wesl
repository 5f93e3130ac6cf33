// Each boid has a place of its own in a shape, and steers to arrive there. The places follow from the ids alone, so any
// number of boids fills the shape evenly, and no pass has to deal them out.

import package::base::random::{FOR_FORM, random};
import package::base::rotation::rotated;
import package::base::space::{offset_to, unit, world, wrapped};
import package::base::texels::texel;
import package::base::vector::{DIMENSIONS, Vector, narrow};
import package::goals::goal::{Goal, steering};
import package::step::boid::Boid;
import package::supplied::parameters::{max_speed, min_speed};

// src/simulation/stages/goals.rs lays it out.
var forms: texture_2d<u32>;

// 2³² over the golden ratio. Its multiples are the most evenly spread of any number's.
const GOLDEN = 0x9e3779b9u;

fn into_form(goal: Goal, boid: Boid) -> Vector {
    let first = texel(forms, 2u * goal.place);
    let second = texel(forms, 2u * goal.place + 1u);
    let count = first.w;
    if count == 0u {
        return Vector();
    }
    let rank = min(u32(f32((boid.id * GOLDEN) >> 8u) / 16777216.0 * f32(count)), count - 1u);
    let packed = texel(forms, second.w + rank / 4u)[rank % 4u];
    let within = random(world.temperament_key, FOR_FORM, boid.id, 0u).xyz;
    let cell = vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023)) + within - bitcast<vec3f>(second.xyz);

    let extent = bitcast<vec3f>(first.xyz);
    let size = goal.axis_or_size;
    let is_flat = extent.z == 0.0;
    let fits = size / max(extent, vec3f(1e-9));
    var offset = cell * min(min(fits.x, fits.y), select(fits.z, fits.x, is_flat));
    if is_flat && DIMENSIONS == 3u {
        offset = vec3f(offset.x, -offset.y, (within.z - 0.5) * size.z);
    }
    let to_place = offset_to(boid.position, wrapped(narrow(goal.centre + rotated(goal.rotation, offset))));

    // From this speed it can stop in time with half of its weight.
    let distance = length(to_place);
    let speed =
        clamp(min(sqrt(goal.weight * distance), distance / (3.0 * world.dt)), min_speed(boid.id), max_speed(boid.id));
    return steering(boid, speed * unit(to_place), world.dt, goal.weight);
}
