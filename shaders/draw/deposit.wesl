// Splats colour and area ("ink") into a screen-space map. Integer sums don't depend on order, so nothing flickers.

import package::base::random::dither;
import package::draw::maps::{Map, finest, size_of, texels_per_pixel};
import package::draw::scene::{INK_UNIT, nearest_depth, scene};

var<storage, read_write> ink: array<atomic<u32>>;

// `area` is in pixels, and is shared among the four nearest texels. Each sums red, green, blue and area.
// `shown` is a factor for each of them, along x first.
fn deposit_in(map: Map, pixel: vec2f, colour: vec3f, area: f32, shown: vec4f) {
    let scale = texels_per_pixel(map);
    let size = size_of(map);
    let place = pixel * scale - 0.5;
    let corner = floor(place);
    let share = place - corner;
    let units = area * scale * scale * INK_UNIT * map.gain;
    // In a dense flock each adds only a unit or two, so plain rounding would shift the colour.
    let rounding = dither(pixel);
    for (var index = 0u; index < 4u; index++) {
        let far = vec2u(index & 1u, index >> 1u);
        let texel = vec2u(vec2i(corner)) + far;
        let weights = select(1.0 - share, share, far == vec2u(1));
        let amount = vec4u(vec4f(colour, 1.0) * (units * weights.x * weights.y * shown[index]) + rounding);
        if all(texel < size) && any(amount > vec4u()) {
            let first = 4u * (map.first + texel.y * size.x + texel.x);
            atomicAdd(&ink[first], amount.r);
            atomicAdd(&ink[first + 1u], amount.g);
            atomicAdd(&ink[first + 2u], amount.b);
            atomicAdd(&ink[first + 3u], amount.a);
        }
    }
}

fn deposit(pixel: vec2f, colour: vec3f, area: f32) {
    deposit_in(finest(), pixel, colour, area, vec4f(1.0));
}

// Spreads `area` evenly along a stroke, in up to `most_dabs` dabs a pixel apart.
fn deposit_stroke(start: vec2f, stroke: vec2f, colour: vec3f, area: f32, most_dabs: f32) {
    let dabs = clamp(round(length(stroke) * scene.map_scale), 1.0, most_dabs);
    for (var dab = 0.5; dab < dabs; dab += 1.0) {
        deposit(start + stroke * dab / dabs, colour, area / dabs);
    }
}

fn is_in_picture(at: vec3f, margin: f32) -> bool {
    return at.z > nearest_depth() && all(at.xy > vec2f(-margin)) && all(at.xy < scene.size + margin);
}
