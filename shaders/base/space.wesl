// Offsets and edges. EDGES is WRAP, BOUNCE or OPEN.

import constants::EDGES;
import package::base::types::{OPEN, WRAP, World};
import package::base::vector::{Vector, narrow};

// Squares of coordinates and speeds below this stay finite.
const LARGEST = 1e15;
// A squared distance beyond every radius.
const NOWHERE = 3e38;
// Below this squared length a vector counts as zero.
const TINY = 1e-36;

@if(ENSEMBLE) var<private> world: World;
@if(!ENSEMBLE) var<uniform> world: World;

fn world_size() -> Vector {
    return narrow(world.size);
}

fn unit(v: Vector) -> Vector {
    let squared = dot(v, v);
    return v * select(0.0, inverseSqrt(max(squared, TINY)), squared > TINY);
}

// The shortest offset from `here` to `there`. Across the seam the far one is moved by the world's
// size first, which is exact, so that the difference keeps all its digits.
fn offset_to(here: Vector, there: Vector) -> Vector {
    let direct = there - here;
    if EDGES != WRAP {
        return direct;
    }
    let size = world_size();
    return select(there, there - size, direct > 0.5 * size) - select(here, here - size, direct < -0.5 * size);
}

// Whether the shortest way to something within `radius` may cross the seam of a wrapping world.
fn is_near_seam(position: Vector, radius: f32) -> bool {
    return EDGES == WRAP && any(min(position, world_size() - position) <= Vector(1.001 * radius));
}

fn wrapped(position: Vector) -> Vector {
    let size = world_size();
    let inside = position - size * floor(position / size);
    // Just below zero, that rounds to `size` itself.
    let folded = select(inside, Vector(), (inside >= size) | (inside < Vector()));
    return select(folded, position, (position >= Vector()) & (position < size));
}

struct Motion {
    position: Vector,
    velocity: Vector,
}

// Brings a boid that has crossed any number of edges back into the world.
fn apply_edges(motion: Motion) -> Motion {
    let position = clamp(motion.position, Vector(-LARGEST), Vector(LARGEST));
    if EDGES == WRAP {
        return Motion(wrapped(position), motion.velocity);
    }
    if EDGES == OPEN {
        return Motion(position, motion.velocity);
    }
    let size = world_size();
    let crossings = select(floor(position / size), Vector(), (position >= Vector()) & (position <= size));
    let inside = clamp(position - size * crossings, Vector(), size);
    let mirrored = fract(0.5 * crossings) != Vector();
    return Motion(select(inside, size - inside, mirrored), select(motion.velocity, -motion.velocity, mirrored));
}
