// Worms live in a ring, at their numbers modulo its size. Numbers themselves wrap at 30 bits.

import constants::EDGES;
import package::base::space::{world, wrapped};
import package::base::types::{WRAP, Memory, Worm};
import package::base::vector::{Vector, narrow};

const NUMBER_BITS = 0x3fffffffu;
const TARGETED = 0x40000000u;
// Above any target, so that the last of a step's new worms wins an atomic maximum.
const NOTICED = 0x80000000u;

var<storage, read_write> worms: array<Worm>;
var<storage, read_write> memories: array<Memory>;

fn worm_position(number: u32) -> Vector {
    let position = narrow(worms[number & world.worm_mask].position);
    return select(position, wrapped(position), EDGES == WRAP);
}
