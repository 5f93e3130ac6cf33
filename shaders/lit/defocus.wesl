// Gets the blurs ready for compose.wesl, in a picture that has a lens.
//
// Each kind of thing is blurred in the way that suits it. A speck goes into a coarse map, an outline gets soft edges,
// and the solids are gathered from a disc of pixels. So a sharp bird stays sharp among blurred ones.
//
// LEVEL, LAST_LEVEL: `collapse_blurs` adds the levels between these into the first.

import constants::{LAST_LEVEL, LEVEL};
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::draw::deposit::ink;
import package::draw::maps::{Map, TILE, blur_level, footprint_in, size_of, texels_in, texels_per_pixel, tiles};
import package::lit::lens::blur_by_nearness;
import package::lit::solids::nearness_at;

fn sums_at(texel: u32) -> vec4f {
    let first = 4u * texel;
    return vec4f(
        vec4u(atomicLoad(&ink[first]), atomicLoad(&ink[first + 1u]), atomicLoad(&ink[first + 2u]), atomicLoad(&ink[first + 3u])),
    );
}

fn texel_of(map: Map, index: u32) -> vec2f {
    return vec2f(vec2u(index % size_of(map).x, index / size_of(map).x));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn collapse_blurs(thread: Thread) {
    let count = texels_in(1u << LEVEL);
    let index = thread_index(thread) % count;
    let is_near = thread_index(thread) >= count;
    if thread_index(thread) >= 2u * count {
        return;
    }
    let own = blur_level(LEVEL, is_near);
    let pixel = (texel_of(own, index) + 0.5) / texels_per_pixel(own);
    var sum = vec4f();
    for (var level = LEVEL + 1u; level <= LAST_LEVEL; level++) {
        let coarser = blur_level(level, is_near);
        let near = footprint_in(coarser, pixel);
        for (var corner = 0u; corner < 4u; corner++) {
            sum += sums_at(near.texels[corner]) * near.weights[corner] * own.gain / coarser.gain;
        }
    }
    for (var channel = 0u; channel < 4u && sum.a > 0.0; channel++) {
        atomicAdd(&ink[4u * (own.first + index) + channel], u32(sum[channel] + 0.5));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn find_blurred_solids(thread: Thread) {
    let map = tiles();
    if thread_index(thread) >= texels_in(TILE) {
        return;
    }
    let tile = texel_of(map, thread_index(thread));
    var widest = 0.0;
    for (var index = 0u; index < TILE * TILE; index++) {
        let within = (vec2f(vec2u(index % TILE, index / TILE)) + 0.5) / f32(TILE);
        let solid = nearness_at((tile + within) / texels_per_pixel(map));
        widest = max(widest, select(0.0, blur_by_nearness(solid.r / max(solid.g, 1e-6)), solid.g > 0.0));
    }
    let reach = ceil(0.5 * widest * texels_per_pixel(map));
    let low = vec2u(max(tile - reach, vec2f()));
    let high = min(vec2u(tile + reach), size_of(map) - 1u);
    for (var y = low.y; y <= high.y && widest > 1.0; y++) {
        for (var x = low.x; x <= high.x; x++) {
            atomicMax(&ink[4u * (map.first + y * size_of(map).x + x)], bitcast<u32>(widest));
        }
    }
}
