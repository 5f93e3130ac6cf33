// These tests are of bits, since a compiler may assume that no float is NaN and drop a comparison.

import package::base::vector::{Vector, widen};

const EXPONENT = 0x7f800000u;

fn is_finite(number: f32) -> bool {
    return (bitcast<u32>(number) & EXPONENT) != EXPONENT;
}

fn is_finite_vector(vector: Vector) -> bool {
    return all((bitcast<vec3u>(widen(vector)) & vec3u(EXPONENT)) != vec3u(EXPONENT));
}
