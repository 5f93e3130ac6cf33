//! The part of WGSL's own names that a rule may use: all that computes on plain values.

/// It leaves out textures, atomics, barriers, derivatives and subgroups, which reach beyond the boid's own thread.
pub(super) const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atan2 atanh bitcast ceil clamp cos cosh \
    countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot exp exp2 extractBits \
    faceForward firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max \
    min mix modf normalize pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm pow radians reflect \
    refract reverseBits round saturate select sign sin sinh smoothstep sqrt step tan tanh transpose trunc \
    unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm";

/// Those of them that a compiler may turn into dozens of instructions for each component.
pub(super) const LONG_FUNCTIONS: &str =
    "acos acosh asin asinh atan atan2 atanh cos cosh exp exp2 log log2 pow sin sinh tan tanh";

/// Scalars and vectors.
pub(super) const SMALL_TYPES: &str =
    "bool f32 i32 u32 vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u";

pub(super) fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether `name` is such as `mat3x3` or `mat2x4f`.
pub(super) fn is_matrix(name: &str) -> bool {
    let shape = name.strip_prefix("mat").map(|rest| rest.strip_suffix('f').unwrap_or(rest));
    matches!(shape.map(str::as_bytes), Some([b'2'..=b'4', b'x', b'2'..=b'4']))
}
