// Smooth noise from 0 to 1, for clouds, trees and rocks.

fn speckle(cell: vec2f) -> f32 {
    var bits = dot(bitcast<vec2u>(vec2i(cell)), vec2u(0x9e3779b9u, 0x7feb352du));
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

fn noise(place: vec2f) -> f32 {
    let cell = floor(place);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), place - cell);
    let below = mix(speckle(cell), speckle(cell + vec2f(1.0, 0.0)), share.x);
    let above = mix(speckle(cell + vec2f(0.0, 1.0)), speckle(cell + 1.0), share.x);
    return mix(below, above, share.y);
}

fn rough_noise(place: vec2f) -> f32 {
    return 0.53 * noise(place) + 0.27 * noise(2.1 * place + 7.0) + 0.13 * noise(4.3 * place + 3.0)
        + 0.07 * noise(9.1 * place);
}
