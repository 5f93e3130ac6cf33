// Where a boid is, and how large.

import package::draw::flock::{magnification, position_of, species_of, style_of};
import package::draw::presence::presence_of;
import package::draw::scene::{nearest_depth, project, scene};
import package::lit::lens::blur_at_depth;
import package::lit::view::seen;
import package::supplied::columns::velocities;

struct Figure {
    species: u32,
    position: vec3f,
    // Projected.
    at: vec3f,
    // A factor on its species' size.
    size: f32,
    // The larger of its length and its width.
    pixels: f32,
    // The diameter in pixels over which the lens spreads each point of it.
    blur: f32,
}

fn figure_of(slot: u32) -> Figure {
    let species = species_of(slot);
    let style = style_of(slot);
    let position = position_of(slot, velocities[slot]);
    let at = project(seen(position));
    let depth = max(at.z, nearest_depth());
    // A solid body fades by its size, so that the area that it covers does.
    let scale = magnification(style, depth) * sqrt(presence_of(slot));
    let size = style.length / max(scene.styles[species].length, 1e-18) * scale * depth / scene.focal;
    return Figure(species, position, at, size, max(style.length, style.width) * scale, blur_at_depth(depth));
}
