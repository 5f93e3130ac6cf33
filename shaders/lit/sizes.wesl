// What a boid's size on screen asks for.

import package::draw::scene::scene;
import package::lit::figure::Figure;

// In pixels: where an outline takes over from a speck.
const OUTLINE_PIXELS = vec2f(5.0, 7.5);

fn wants_shape(figure: Figure) -> f32 {
    return smoothstep(OUTLINE_PIXELS.x, OUTLINE_PIXELS.y, figure.pixels);
}

// The mesh fades in from 0 to 1, and the outline out from 1 to 2.
fn wants_mesh(figure: Figure) -> f32 {
    return saturate(figure.pixels / scene.surroundings.bodies[figure.species].mesh_pixels - 1.0) * 2.5;
}
