// The child that a rule has asked for. It waits at its parent's slot, in the planes from LITTER on.

import constants::LITTER;
import package::base::space::Motion;
import package::base::store::{scratch, set_scratch};
import package::base::vector::{DIMENSIONS, Vector, narrow};

fn set_litter_motion(slot: u32, motion: Motion) {
    for (var axis = 0u; axis < DIMENSIONS; axis++) {
        set_scratch(LITTER + axis, slot, bitcast<u32>(motion.position[axis]));
        set_scratch(LITTER + DIMENSIONS + axis, slot, bitcast<u32>(motion.velocity[axis]));
    }
}

fn vector_in(plane: u32, slot: u32) -> Vector {
    return narrow(bitcast<vec3f>(vec3u(scratch(plane, slot), scratch(plane + 1u, slot), scratch(plane + DIMENSIONS - 1u, slot))));
}

fn litter_motion(slot: u32) -> Motion {
    return Motion(vector_in(LITTER, slot), vector_in(LITTER + DIMENSIONS, slot));
}

fn set_litter_attribute(index: u32, slot: u32, value: f32) {
    set_scratch(LITTER + 2u * DIMENSIONS + index, slot, bitcast<u32>(value));
}

fn litter_attribute(index: u32, slot: u32) -> f32 {
    return bitcast<f32>(scratch(LITTER + 2u * DIMENSIONS + index, slot));
}
