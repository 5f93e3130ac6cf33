// Whether a boid is drawn as a speck, a blur, an outline or a mesh. Each fades into the next, so nothing pops.

import package::draw::scene::{nearest_depth, scene};
import package::lit::figure::Figure;
import package::lit::reach::{mesh_reach, shape_reach, within};
import package::lit::sizes::{wants_mesh, wants_shape};

// Behind this optical depth of other boids, nothing is drawn.
const DEEPEST = 5.5;
// In pixels: one that is beyond the reach of shapes, and too large for a speck, is a blur.
const BLUR_PIXELS = vec2f(8.0, 14.0);

// The opacity of each.
struct Detail {
    speck: f32,
    blur: f32,
    outline: f32,
    mesh: f32,
}

// A boid fades out before it reaches the lens, where it would fill the picture and then be cut open.
fn clear_of_lens(figure: Figure) -> f32 {
    let extent = min(figure.pixels * figure.at.z / scene.focal, 0.4 * scene.distance);
    return smoothstep(0.4, 1.5, (figure.at.z - nearest_depth()) / max(extent, 1e-18));
}

// `hidden` is the optical depth before it. Of one that is mostly hidden, a speck shows enough.
fn detail_of(figure: Figure, hidden: f32) -> Detail {
    let depth = select(figure.at.z, 0.0, scene.styles[figure.species].stands_out != 0u);
    let near = within(shape_reach(), depth);
    let shaped = wants_shape(figure) * (1.0 - smoothstep(3.0, 4.0, hidden)) * near;
    let solid = min(wants_mesh(figure), 2.0 * within(mesh_reach(), depth));
    // Specks add up without order, so those behind count for less, and the front of a flock gives it its colour.
    let rest = (1.0 - shaped) * select(0.0, min(exp(1.8 - hidden), 1.0), hidden < DEEPEST);
    let blurred = select(smoothstep(BLUR_PIXELS.x, BLUR_PIXELS.y, figure.pixels), 0.0, near == 1.0);
    let shares = vec4f(rest * (1.0 - blurred), rest * blurred, shaped * saturate(2.0 - solid), shaped * saturate(solid))
        * clear_of_lens(figure);
    return Detail(shares.x, shares.y, shares.z, shares.w);
}
