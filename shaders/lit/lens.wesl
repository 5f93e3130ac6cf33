// How blurred a thin lens makes what is at some depth.
//
// HAS_LENS: without it all is sharp.

import package::draw::scene::{nearest_depth, scene};

// No blur is wider than this share of the picture's height, or than the coarsest map of blurs can show.
const WIDEST_BLUR = 0.1;
const WIDEST_BLUR_TEXELS = 150.0;
// With this turn from each to the next, taps cover a disc evenly.
const GOLDEN_ANGLE = 2.3999632;

fn focus() -> f32 {
    return scene.surroundings.lens.y;
}

// The diameter in pixels of the disc that a point is spread over. `nearness` is the nearest depth over its own.
fn blur_by_nearness(nearness: f32) -> f32 {
    @if(HAS_LENS) {
        let widest = min(WIDEST_BLUR * scene.size.y, WIDEST_BLUR_TEXELS / scene.map_scale);
        return min(scene.surroundings.lens.x * abs(1.0 / focus() - nearness / nearest_depth()), widest);
    }
    @if(!HAS_LENS) return 0.0;
}

fn blur_at_depth(depth: f32) -> f32 {
    return blur_by_nearness(nearest_depth() / max(depth, nearest_depth()));
}

// The width in pixels of an edge that is blurred so. With 0.75, a box of this width would spread a point as far as the
// disc and a pixel do. It is a little less, since an outline's sharp corners spread farther than its sides.
fn softness(blur: f32) -> f32 {
    return sqrt(1.0 + 0.7 * blur * blur);
}
