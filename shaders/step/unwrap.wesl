// `offset_to` for many offsets from one place: a wrapping world is cut open opposite that place, once, and laid out
// flat. Then an offset is a plain difference.

import package::base::space::{world_size, wrapping_axes};
import package::base::vector::Vector;

// Positions below the cut move by one amount, and the rest by another.
struct Unwrapping {
    cut: Vector,
    below: Vector,
    above: Vector,
}

// Whatever lies within a quarter of the world from `centre` moves without rounding, so small offsets keep their digits.
fn unwrapping_round(centre: Vector) -> Unwrapping {
    let size = world_size();
    let is_low = centre < 0.5 * size;
    let below = select(size, Vector(), is_low | (centre >= 0.75 * size));
    // Two boids exactly opposite see each other in opposite directions.
    return Unwrapping(select(centre - 0.5 * size, (centre + 0.5 * size) * 1.0000001, is_low), below, below - size);
}

fn unwrapped(unwrapping: Unwrapping, position: Vector) -> Vector {
    return select(
        position,
        position + select(unwrapping.above, unwrapping.below, position < unwrapping.cut),
        wrapping_axes(),
    );
}

// Whether the unwrapping is also valid for a search sphere whose centre is `gap` away from the unwrapping's.
fn unwrapping_holds(gap: Vector, radius: f32) -> bool {
    return all(!wrapping_axes() | (2.0 * gap + radius < 0.5 * world_size()));
}
