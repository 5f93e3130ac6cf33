// An array of `vec4u` or of words that is kept in a texture, and so takes none of a pass's storage bindings.

const TEXELS_A_ROW = 2048u;
const WORDS_A_ROW = 8192u;

fn texel(texels: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(texels, vec2u(index % TEXELS_A_ROW, index / TEXELS_A_ROW), 0);
}

fn word_in(words: texture_2d<u32>, index: u32) -> u32 {
    return textureLoad(words, vec2u(index % WORDS_A_ROW, index / WORDS_A_ROW), 0).x;
}
