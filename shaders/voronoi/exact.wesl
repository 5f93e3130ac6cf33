// The signs that float32 can't decide, worked out in whole numbers of many digits. Sums of floats could do it with less
// code, but only where a compiler never fuses or reorders them, and WGSL promises neither.
//
// A number is some signed digits in `digits`, the lowest first. Coordinates are scaled alike, so that all are whole.

import package::base::space::world_size;
import package::base::vector::Vector;
import package::voronoi::site::Site;

const DIGIT_BITS = 12u;
// Of a coordinate. Bits that lie further below the largest one's are dropped.
const MOST_DIGITS = 12u;

// Where each number starts: x and y of three offsets, four products of two coordinates, and one of four.
const FIRST_PRODUCT = 6u * MOST_DIGITS;
const DETERMINANT = FIRST_PRODUCT + 8u * MOST_DIGITS;
const ALL_DIGITS = DETERMINANT + 4u * MOST_DIGITS;

var<private> digits: array<i32, ALL_DIGITS>;
// How many a coordinate has.
var<private> width: u32;

fn coordinate(offset: u32, axis: u32) -> u32 {
    return (2u * offset + axis) * MOST_DIGITS;
}

fn product(index: u32) -> u32 {
    return FIRST_PRODUCT + 2u * index * MOST_DIGITS;
}

fn exponent_of(number: f32) -> u32 {
    return (bitcast<u32>(number) >> 23u) & 0xffu;
}

// The terms of a coordinate of an offset.
fn terms_of(here: Vector, site: Site, axis: u32) -> vec3f {
    return vec3f(site.position[axis], -here[axis], site.laps[axis] * world_size()[axis]);
}

// `lowest` is the exponent of a float whose last bit counts 1.
fn add_float(sum: u32, number: f32, lowest: u32) {
    let exponent = exponent_of(number);
    let mantissa = select((bitcast<u32>(number) & 0x7fffffu) | 0x800000u, 0u, exponent == 0u);
    let kept = mantissa >> min(lowest - min(exponent, lowest), 31u);
    let shift = exponent - min(exponent, lowest);
    let within = shift % DIGIT_BITS;
    let parts = vec3u(kept << within, kept >> (DIGIT_BITS - within), kept >> (2u * DIGIT_BITS - within));
    for (var part = 0u; part < 3u; part++) {
        digits[sum + shift / DIGIT_BITS + part] += select(1, -1, number < 0.0) * i32(parts[part] % (1u << DIGIT_BITS));
    }
}

// Brings each digit within half the base of 0, and returns the number's sign, which is then its highest digit's.
fn carry(number: u32, count: u32) -> i32 {
    var carried = 0;
    var highest = 0;
    for (var place = number; place < number + count; place++) {
        let whole = digits[place] + carried;
        carried = (whole + (1 << (DIGIT_BITS - 1u))) >> DIGIT_BITS;
        let digit = whole - carried * (1 << DIGIT_BITS);
        digits[place] = digit;
        highest = select(digit, highest, digit == 0);
    }
    return sign(highest);
}

fn add_product(sum: u32, factor: i32, one: u32, other: u32, count: u32) {
    for (var first = 0u; first < count; first++) {
        for (var second = 0u; second < count; second++) {
            digits[sum + first + second] += factor * digits[one + first] * digits[other + second];
        }
    }
}

fn add_dot(sum: u32, factor: i32, one: u32, other: u32) {
    for (var axis = 0u; axis < 2u; axis++) {
        add_product(sum, factor, coordinate(one, axis), coordinate(other, axis), width);
    }
}

fn add_cross(sum: u32, one: u32, other: u32) {
    for (var axis = 0u; axis < 2u; axis++) {
        add_product(sum, 1 - 2 * i32(axis), coordinate(one, axis), coordinate(other, 1u - axis), width);
    }
}

// Three make a coordinate, and two coordinates a site.
fn nth_term(along_x: mat3x3f, along_y: mat3x3f, term: u32) -> f32 {
    return select(along_x[term / 6u], along_y[term / 6u], term % 6u >= 3u)[term % 3u];
}

// Clears every number, and puts in the offsets to three sites.
fn load(here: Vector, first: Site, second: Site, third: Site) {
    let along_x = mat3x3f(terms_of(here, first, 0u), terms_of(here, second, 0u), terms_of(here, third, 0u));
    let along_y = mat3x3f(terms_of(here, first, 1u), terms_of(here, second, 1u), terms_of(here, third, 1u));
    var highest = 1u;
    var lowest = 255u;
    for (var term = 0u; term < 18u; term++) {
        let exponent = exponent_of(nth_term(along_x, along_y, term));
        highest = max(highest, exponent);
        lowest = min(lowest, select(exponent, 255u, exponent == 0u));
    }
    // Above its last bit's digit a float has two more, and one is kept for what is carried.
    lowest = clamp(lowest, highest - min(highest, DIGIT_BITS * (MOST_DIGITS - 3u) - 1u), highest);
    width = (highest - lowest) / DIGIT_BITS + 4u;
    for (var place = 0u; place < DETERMINANT + 4u * width; place++) {
        digits[place] = 0;
    }
    for (var term = 0u; term < 18u; term++) {
        add_float(term / 3u * MOST_DIGITS, nth_term(along_x, along_y, term), lowest);
    }
    for (var number = 0u; number < 6u; number++) {
        carry(number * MOST_DIGITS, width);
    }
}

// Each is 1, 0 or -1.
struct Signs {
    // Whether the site is on the left of the edge.
    side: i32,
    // Whether it is on the left of the line to its rival.
    turn: i32,
    // As `widening` of its angle and its rival's, for an edge's left.
    widening: i32,
    // Whether it is nearer than its rival.
    nearness: i32,
}

// All at once, so that a shader needs only one copy of this code.
fn exact_signs(here: Vector, end_of_edge: Site, site: Site, rival: Site) -> Signs {
    load(here, end_of_edge, site, rival);
    var signs = Signs();
    // The cosine and the sine of the site's angle, and then of its rival's.
    for (var offset = 1u; offset < 3u; offset++) {
        add_dot(product(2u * offset - 2u), 1, offset, offset);
        add_dot(product(2u * offset - 2u), -1, offset, 0u);
        add_cross(product(2u * offset - 1u), 0u, offset);
        carry(product(2u * offset - 2u), 2u * width);
        let side = carry(product(2u * offset - 1u), 2u * width);
        signs.side = select(signs.side, side, offset == 1u);
    }
    add_product(DETERMINANT, 1, product(2u), product(1u), 2u * width);
    add_product(DETERMINANT, -1, product(0u), product(3u), 2u * width);
    signs.widening = carry(DETERMINANT, 4u * width);

    for (var place = product(0u); place < product(1u) + 2u * width; place++) {
        digits[place] = 0;
    }
    add_cross(product(0u), 2u, 1u);
    add_dot(product(1u), 1, 2u, 2u);
    add_dot(product(1u), -1, 1u, 1u);
    signs.turn = carry(product(0u), 2u * width);
    signs.nearness = carry(product(1u), 2u * width);
    return signs;
}
