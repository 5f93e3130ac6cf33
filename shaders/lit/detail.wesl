// Whether a boid is drawn as a speck, an outline or a mesh. Each fades into the next, so nothing pops.

import package::draw::scene::scene;
import package::lit::figure::Figure;

// In pixels: where an outline takes over from a speck.
const OUTLINE_PIXELS = vec2f(5.0, 7.5);
// Behind this optical depth of other boids, nothing is drawn.
const DEEPEST = 5.5;

// The opacity of each.
struct Detail {
    speck: f32,
    outline: f32,
    mesh: f32,
}

// `hidden` is the optical depth before it. Of one that is mostly hidden, a speck shows enough.
fn detail_of(figure: Figure, hidden: f32) -> Detail {
    let shaped = smoothstep(OUTLINE_PIXELS.x, OUTLINE_PIXELS.y, figure.pixels) * (1.0 - smoothstep(3.0, 4.0, hidden));
    let solid = saturate(figure.pixels / scene.stage.bodies[figure.species].mesh_pixels - 1.0) * 2.5;
    // Specks add up without order, so those behind count for less, and the front of a flock gives it its colour.
    let speck = (1.0 - shaped) * select(0.0, min(exp(1.8 - hidden), 1.0), hidden < DEEPEST);
    return Detail(speck, shaped * saturate(2.0 - solid), shaped * saturate(solid));
}
