// A sum of plane waves, each of which pushes across its own direction. So the flow has no divergence, exactly. In a
// wrapping world each wave fits a whole number of times.

import package::base::circle::TAU;
import package::base::random::{FOR_EDDIES, random, random_direction};
import package::base::space::{unit, world, world_size, wrapping_axes};
import package::base::vector::{Vector, narrow, widen};
import package::goals::goal::Goal;

const WAVES = 12u;

// Its root mean square is the goal's weight.
fn turbulence(goal: Goal, position: Vector) -> Vector {
    var sum = Vector();
    for (var wave = 0u; wave < WAVES; wave++) {
        let draws = random(world.temperament_key, FOR_EDDIES, goal.place, 3u * wave);
        // An eddy is half a wave across.
        let free = random_direction(world.temperament_key, FOR_EDDIES, goal.place, 3u * wave + 1u) * (0.6 + draws.x)
            / (4.0 * goal.radius);
        let waves_a_unit = select(free, round(free * world_size()) / world_size(), wrapping_axes());
        @if(IS_3D) let other = random_direction(world.temperament_key, FOR_EDDIES, goal.place, 3u * wave + 2u);
        @if(!IS_3D) let other = vec3f(0.0, 0.0, 1.0);
        let across = unit(narrow(cross(widen(unit(waves_a_unit)), other)));
        let phase = dot(waves_a_unit, position) + draws.y + (2.0 * draws.z - 1.0) * goal.rate * world.step.time;
        sum += across * sin(TAU * (fract(phase) - 0.5));
    }
    return goal.weight * sqrt(2.0 / f32(WAVES)) * sum;
}
