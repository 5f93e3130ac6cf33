// Reads a boid for drawing, straight from the simulation's buffers.

import package::base::colour_by::{BY_ALARM, BY_CROWDING, BY_EFFORT, BY_FED, BY_FORCE, BY_HEADING, BY_SPECIES, BY_SPEED};
import package::base::space::world;
import package::base::types::{NEIGHBOUR_BITS, PREDATOR_CLOSE, PREDATOR_IN_SIGHT};
import package::base::vector::{Vector, widen};
import package::draw::scene::{Style, scene};

// A boid that stands out is never shorter than this many points.
const STANDING_OUT = 9.0;

var<storage> positions: array<Vector>;
var<storage> velocities: array<Vector>;
var<storage> old_positions: array<Vector>;
var<storage> old_velocities: array<Vector>;
var<storage> ids: array<u32>;
var<storage> senses: array<u32>;
// `Memory`, whose atomics a read-only binding can't have.
var<storage> memories: array<vec2u>;

fn species_of(slot: u32) -> u32 {
    var species = 0u;
    for (var next = 1u; next < scene.species_count; next++) {
        species += u32(slot >= world.grids[next].first_slot);
    }
    return species;
}

// Back along the velocity, which is right also for a boid that has just wrapped or been caught.
fn position_of(slot: u32, velocity: Vector) -> vec3f {
    return widen(positions[slot] - velocity * world.dt * (1.0 - scene.blend));
}

// Pixels for a unit of the boid's own size.
fn magnification(style: Style, depth: f32) -> f32 {
    return max(scene.focal / depth, f32(style.stands_out) * STANDING_OUT * scene.point / max(style.length, 1e-18));
}

fn on_ramp(share: f32) -> vec3f {
    let place = saturate(share) * 6.0;
    let stop = min(u32(place), 5u);
    return mix(scene.ramp[stop].rgb, scene.ramp[stop + 1u].rgb, place - f32(stop));
}

fn colour_of(slot: u32, style: Style, velocity: Vector) -> vec3f {
    let speed = (length(velocity) - style.speed_range.x) / (style.speed_range.y - style.speed_range.x);
    switch select(scene.colour_by, BY_SPECIES, style.stands_out != 0u) {
        case BY_HEADING: {
            let seen = vec2f(dot(widen(velocity), scene.right), dot(widen(velocity), scene.down));
            return on_ramp(fract(atan2(-seen.y, seen.x + 1e-30) / 6.2831855));
        }
        case BY_SPEED: {
            return on_ramp(speed);
        }
        case BY_FORCE, BY_EFFORT: {
            let force = sqrt(length(velocity - old_velocities[slot]) / (world.dt * style.most_force));
            return select(vec3f(saturate(force * force), 0.7 * saturate(speed), 0.15), on_ramp(force), scene.colour_by == BY_FORCE);
        }
        case BY_CROWDING: {
            return on_ramp(sqrt(f32(senses[slot] & NEIGHBOUR_BITS) / style.most_neighbours));
        }
        case BY_FED: {
            return select(style.colour, on_ramp(1.0), memories[ids[slot]].x > 0u);
        }
        case BY_ALARM: {
            let alarm = senses[slot];
            return select(style.colour, on_ramp(f32((alarm & PREDATOR_CLOSE) != 0u)), (alarm & PREDATOR_IN_SIGHT) != 0u);
        }
        default: {
            return style.colour;
        }
    }
}
