// A table is an array of `vec4u` in a texture, which takes none of a pass's storage bindings.

const TABLE_WIDTH = 2048u;

fn texel(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
