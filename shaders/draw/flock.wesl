// Reads a boid for drawing, straight from the simulation's buffers.
//
// SIZES_VARY: some species' members differ in size.

import package::base::circle::TAU;
import package::base::shade::{BY_EFFORT, BY_FED, BY_HEADING, BY_SPECIES, Scales, shade_of};
import package::base::space::world;
import package::base::variation::own_factor;
import package::base::vector::{Vector, widen};
import package::draw::presence::{is_at_rest, is_ghost, noted_size_factor};
import package::draw::scene::{Style, scene};
import package::supplied::columns::{positions, rows};

// A boid that stands out is never shorter than this many points.
const STANDING_OUT = 9.0;

fn species_of(slot: u32) -> u32 {
    var species = 0u;
    for (var next = 1u; next < scene.species_count; next++) {
        species += u32(slot >= scene.styles[next].first_slot);
    }
    return species;
}

fn size_factor(slot: u32, id: u32) -> f32 {
    return own_factor(id, scene.styles[species_of(slot)].size_draw, scene.styles[species_of(slot)].size_spread);
}

// Its species' style, at its own size.
fn style_of(slot: u32) -> Style {
    var style = scene.styles[species_of(slot)];
    @if(SIZES_VARY) {
        @if(TURNOVER) let factor = noted_size_factor(slot);
        @if(!TURNOVER) let factor = size_factor(slot, rows[slot]);
        style.length *= factor;
        style.width *= factor;
    }
    return style;
}

// Interpolates by stepping back along the velocity, which also works for a boid that has just wrapped or been caught.
fn position_of(slot: u32, velocity: Vector) -> vec3f {
    return widen(positions[slot] - velocity * world.dt * select(1.0 - scene.blend, 0.0, is_at_rest(slot)));
}

// Pixels for a unit of the boid's own size.
fn magnification(style: Style, depth: f32) -> f32 {
    return max(scene.focal / depth, f32(style.stands_out) * STANDING_OUT * scene.point / max(style.length, 1e-18));
}

fn on_ramp(share: f32) -> vec3f {
    let place = saturate(share) * 6.0;
    let stop = min(u32(place), 5u);
    return mix(scene.ramp[stop].rgb, scene.ramp[stop + 1u].rgb, place - f32(stop));
}

fn colour_of(slot: u32, style: Style, velocity: Vector) -> vec3f {
    // A ghost's row may be another boid's by now.
    let colour_by = select(scene.colour_by, BY_SPECIES, style.stands_out != 0u || (is_ghost(slot) && scene.colour_by >= BY_FED));
    if colour_by == BY_HEADING {
        let seen = vec2f(dot(widen(velocity), scene.right), dot(widen(velocity), scene.down));
        return on_ramp(fract(atan2(-seen.y, seen.x + 1e-30) / TAU));
    }
    let scales = Scales(style.speed_range, style.most_change, style.most_neighbours, style.attribute_range);
    let shade = shade_of(slot, colour_by, scales);
    if colour_by == BY_EFFORT {
        // Its first three stops are the colours of rest, of full force and of full speed.
        let rest = scene.ramp[0].rgb;
        return rest + shade.share * (scene.ramp[1].rgb - rest) + shade.speed * (scene.ramp[2].rgb - rest);
    }
    if shade.is_on_ramp {
        return on_ramp(shade.share);
    }
    return style.colour;
}
