// Sums in 64-bit fixed point. Integers add up to the same bits in any order, so these sums depend neither on where
// boids are stored nor on which thread comes first, and a million terms lose no more than one does.

// 1.0 in fixed point: 2³⁰.
const ONE = 1073741824.0;

// Four sums, in two's complement.
struct Sum {
    low: vec4u,
    high: vec4u,
}

fn add_whole(sum: Sum, term: vec4i) -> Sum {
    let low = sum.low + bitcast<vec4u>(term);
    return Sum(low, sum.high + vec4u(low < sum.low) - vec4u(term < vec4i()));
}

// Each of `term` is within ±1.
fn add(sum: Sum, term: vec4f) -> Sum {
    return add_whole(sum, vec4i(round(term * ONE)));
}

fn to_float(sum: Sum) -> vec4f {
    // The words of a small negative sum would cancel, so the low one is read as signed.
    let high = bitcast<vec4i>(sum.high + (sum.low >> vec4u(31)));
    return (vec4f(high) * 4294967296.0 + vec4f(bitcast<vec4i>(sum.low))) / ONE;
}

// The least power of two above a magnitude with these bits. Dividing by it is exact.
fn power_above(bits: u32) -> f32 {
    return bitcast<f32>((max(bits >> 23u, 32u) + 1u) << 23u);
}
