// What a boid's size on screen asks for.
//
// HAS_LENS: one that is out of focus asks for less.

import package::draw::scene::scene;
import package::lit::figure::Figure;

// In pixels: where an outline takes over from a speck.
const OUTLINE_PIXELS = vec2f(5.0, 7.5);

// From 1 to 0 as its blur goes between these shares of its size.
fn sharpness(figure: Figure, shares: vec2f) -> f32 {
    @if(HAS_LENS) return 1.0 - smoothstep(shares.x, shares.y, figure.blur / max(figure.pixels, 1e-9));
    @if(!HAS_LENS) return 1.0;
}

fn wants_shape(figure: Figure) -> f32 {
    return smoothstep(OUTLINE_PIXELS.x, OUTLINE_PIXELS.y, figure.pixels) * sharpness(figure, vec2f(0.55, 0.9));
}

// The mesh fades in from 0 to 1, and the outline out from 1 to 2. The inspector can dim only outlines.
fn wants_mesh(figure: Figure) -> f32 {
    return saturate(figure.pixels / scene.surroundings.bodies[figure.species].mesh_pixels - 1.0) * 2.5
        * sharpness(figure, vec2f(0.08, 0.2)) * f32(scene.unseen_opacity == 1.0);
}
