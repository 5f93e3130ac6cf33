// Worms live in a ring, at their numbers modulo its size. Numbers themselves wrap at 30 bits.

const NUMBER_BITS = 0x3fffffffu;
const TARGETED = 0x40000000u;
// Above any target, so that the last of a step's new worms wins an atomic maximum.
const NOTICED = 0x80000000u;

@group(0) @binding(14) var<storage, read_write> worms: array<Worm>;
@group(0) @binding(15) var<storage, read_write> memories: array<Memory>;

fn worm_position(number: u32) -> Vector {
    let position = narrow(worms[number & world.worm_mask].position);
    return select(position, wrapped(position), EDGES == WRAP);
}
