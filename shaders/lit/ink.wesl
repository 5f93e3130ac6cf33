// Reads the maps of specks as light.

import package::draw::ground::resolve;

// The maps hold the roots of colours.
fn light_of(sum: vec4f) -> vec4f {
    let ink = resolve(sum);
    return vec4f(ink.rgb * ink.rgb, 1.0) * ink.a;
}
