// An array of `vec4u` that is kept in a texture, and so takes none of a pass's storage bindings.

const TEXELS_A_ROW = 2048u;

fn texel(texels: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(texels, vec2u(index % TEXELS_A_ROW, index / TEXELS_A_ROW), 0);
}
