// Offsets and edges.
//
// WRAPPING, BOUNCING: a bit for each axis with such edges. The other axes are open, or have exits.

import constants::{BOUNCING, WRAPPING};
import package::base::types::WorldNumbers;
import package::base::vector::{Axes, Vector, axes_in, bits_of, narrow};

const HAS_SEAMS = WRAPPING != 0u;

// Squares of coordinates and speeds below this stay finite.
const LARGEST = 1e15;
// A squared distance beyond every radius.
const NOWHERE = 3e38;
// Below this squared length a vector counts as zero.
const TINY = 1e-36;

@if(ENSEMBLE) var<private> world: WorldNumbers;
@if(!ENSEMBLE) var<uniform> world: WorldNumbers;

fn world_size() -> Vector {
    return narrow(world.size);
}

fn wrapping_axes() -> Axes {
    return axes_in(WRAPPING);
}

fn open_axes() -> Axes {
    return !axes_in(WRAPPING | BOUNCING);
}

fn unit(v: Vector) -> Vector {
    let squared = dot(v, v);
    return v * select(0.0, inverseSqrt(max(squared, TINY)), squared > TINY);
}

// The shortest offset from `here` to `there`. Across the seam the far one is moved by the world's
// size first, which is exact, so that the difference keeps all its digits.
fn offset_to(here: Vector, there: Vector) -> Vector {
    let direct = there - here;
    let size = world_size();
    let across = select(there, there - size, direct > 0.5 * size) - select(here, here - size, direct < -0.5 * size);
    return select(direct, across, wrapping_axes());
}

// Whether the shortest way to something within `radius` may cross the seam of a wrapping world.
fn is_near_seam(position: Vector, radius: f32) -> bool {
    return HAS_SEAMS && any(wrapping_axes() & (min(position, world_size() - position) <= Vector(1.001 * radius)));
}

// From zero up to the world's size. Read as whole numbers, negative floats come after all the positive ones.
fn is_inside(position: Vector) -> Axes {
    return bits_of(position) < bits_of(world_size());
}

// Along every axis, whatever its edges.
fn folded_into_world(position: Vector) -> Vector {
    let size = world_size();
    let inside = position - size * floor(position / size);
    // Just below zero, that rounds to `size` itself.
    return select(select(Vector(), inside, is_inside(inside)), position, is_inside(position));
}

fn wrapped(position: Vector) -> Vector {
    return select(position, folded_into_world(position), wrapping_axes());
}

struct Motion {
    position: Vector,
    velocity: Vector,
}

// Brings a boid that has crossed any number of edges back into the world.
fn apply_edges(motion: Motion) -> Motion {
    let position = wrapped(clamp(motion.position, Vector(-LARGEST), Vector(LARGEST)));
    if BOUNCING == 0u {
        return Motion(position, motion.velocity);
    }
    let size = world_size();
    let crossings = select(floor(position / size), Vector(), (position >= Vector()) & (position <= size));
    let inside = select(position, clamp(position - size * crossings, Vector(), size), axes_in(BOUNCING));
    let mirrored = axes_in(BOUNCING) & (fract(0.5 * crossings) != Vector());
    return Motion(select(inside, size - inside, mirrored), select(motion.velocity, -motion.velocity, mirrored));
}
