// Worms live in a ring, at their numbers modulo its length, which is a power of two. Numbers wrap at 30 bits.

import package::base::ensemble::seat;
import package::base::space::{world, wrapped};
import package::base::types::{NONE, Worm};
import package::base::vector::{Vector, narrow};

const NUMBER_BITS = 0x3fffffffu;

// A boid's `target` is 0, or a worm's number plus 1. Within a step it may also be one of these two. NOTICED comes with
// the index of a new worm, and is above any number, so that the last of a step's new worms wins an atomic maximum.
const NOTICED = 0x80000000u;
const JUST_CAUGHT = NONE;

// The worlds' rings, one after another.
var<storage, read_write> worms: array<Worm>;

fn place_in_ring(number: u32) -> u32 {
    @if(ENSEMBLE) let length = arrayLength(&worms) / world.worlds;
    @if(!ENSEMBLE) let length = arrayLength(&worms);
    return seat.world * length + (number & (length - 1u));
}

fn worm_position(number: u32) -> Vector {
    return wrapped(narrow(worms[place_in_ring(number)].position));
}
