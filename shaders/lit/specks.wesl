// Adds each boid that has no shape to the map of specks, or to that of blurs. The maps hold the roots of colours, or
// dark ones would round to nothing.
//
// MIRRORED: in the lake every boid is a speck. HAS_LENS: as in maps.wesl.
// HAS_SHADOWS, HAS_HOST_DEPTH: there is scenery, at whose edges a speck is cut off pixel by pixel.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::draw::deposit::{deposit_in, is_in_picture};
import package::draw::maps::{BLUR_LEVELS, Map, blur_level, blurs, finest, reflection};
import package::draw::outline::is_bird;
import package::draw::presence::is_drawn;
import package::draw::scene::{project_vector, scene};
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::lens::focus;
import package::lit::light::{light_at, lit};
import package::lit::posed::{aspect_of, hidden_of, pose_of, standing};
import package::lit::reach::shape_reach;
import package::lit::solids::unhidden;
import package::lit::view::seen_direction;

// Behind this optical depth of others, a boid's shape is lost anyway.
const LOST = 1.2;

// A boid's ink.
struct Speck {
    at: vec3f,
    // Its area is spread along this.
    stroke: vec2f,
    colour: vec3f,
    // How much of the pixel at its middle shows.
    seen: f32,
}

// Of the four texels that a dab at `pixel` falls in.
fn unhidden_round(pixel: vec2f, speck: Speck) -> vec4f {
    @if((HAS_SHADOWS || HAS_HOST_DEPTH) && !MIRRORED) {
        let side = 1.0 / scene.map_scale;
        let low = (floor(pixel / side - 0.5) + 0.5) * side;
        return vec4f(
            unhidden(low, speck.at.z),
            unhidden(low + vec2f(side, 0.0), speck.at.z),
            unhidden(low + vec2f(0.0, side), speck.at.z),
            unhidden(low + side, speck.at.z),
        );
    }
    @if(!(HAS_SHADOWS || HAS_HOST_DEPTH) || MIRRORED) return vec4f(speck.seen);
}

// In up to `most_dabs` dabs along its stroke.
fn splat(map: Map, speck: Speck, pixels: f32, most_dabs: f32) {
    let coarseness = f32(map.coarseness);
    let dabs = clamp(round(0.7 * length(speck.stroke) / coarseness), 1.0, most_dabs);
    let texels = pixels / (dabs * coarseness * coarseness);
    // Opacity levels off as ink adds up, which would fade the largest specks just before their outlines take over.
    let area = min(texels * (1.0 + min(0.2 * texels * texels, 0.6)), 16.0) * coarseness * coarseness;
    for (var dab = 0.5; dab < dabs && area > 0.0; dab += 1.0) {
        let pixel = speck.at.xy + 0.8 * speck.stroke * (dab / dabs - 0.5);
        var shown = vec4f(speck.seen);
        if map.coarseness == 1u {
            shown = unhidden_round(pixel, speck);
        }
        deposit_in(map, pixel, speck.colour, area, shown);
    }
}

// compose.wesl hides a map of blurs behind the solids that are nearer than `depth`, so those don't count here.
fn beyond(depth: f32, speck: Speck) -> Speck {
    return Speck(speck.at, speck.stroke, speck.colour, speck.seen + 1.0 - unhidden(speck.at.xy, depth));
}

// Shares it between the two levels that together spread it over this diameter. A map spreads a point as far as a disc
// of 2.4 of its texels does.
fn splat_blurred(speck: Speck, diameter: f32, pixels: f32, most_dabs: f32) {
    let spread = 1.0 + pow(diameter * scene.map_scale / 2.4, 2.0);
    let level = min(u32(0.5 * log2(spread)), BLUR_LEVELS - 1u);
    let coarser = saturate((spread / f32(1u << (2u * level)) - 1.0) / 3.0);
    let is_near = speck.at.z < focus();
    var blurred = speck;
    if !is_near {
        blurred = beyond(focus(), speck);
    }
    splat(blur_level(level + 1u, is_near), blurred, coarser * pixels, 1.0);
    if level == 0u {
        splat(finest(), speck, (1.0 - coarser) * pixels, most_dabs);
    } else {
        splat(blur_level(level, is_near), blurred, (1.0 - coarser) * pixels, 1.0);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn splat_specks(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    var figure = figure_of(slot);
    // As a speck, and as a blur.
    @if(MIRRORED) let shares = vec2f(f32(figure.position.y > scene.surroundings.water_level), 0.0);
    @if(!MIRRORED) let detail = detail_of(figure, hidden_of(slot));
    @if(!MIRRORED) let shares = vec2f(detail.speck, detail.blur);
    if all(shares == vec2f()) || !is_in_picture(figure.at, figure.pixels + figure.blur + 2.0) {
        return;
    }
    let pose = pose_of(slot, figure.species);
    figure = standing(figure, pose);
    let light = light_at(figure.position, pose.sunshine);
    let aspect = aspect_of(figure, pose, light.ray);
    let colour = min(sqrt(lit(pose.material, aspect.normal, light)), vec3f(4.0));

    // Its area is spread along its body or its wings.
    let style = scene.styles[figure.species];
    var stroke = project_vector(figure.at, seen_direction(pose.axes[0]) * style.length * figure.size);
    let span = project_vector(figure.at, seen_direction(pose.axes[2]) * style.width * figure.size);
    let is_winged = is_bird(scene.surroundings.bodies[figure.species].outline) && pose.fold < 0.5;
    stroke = select(stroke, span, is_winged && dot(span, span) > dot(stroke, stroke));
    let most_dabs = select(3.0, 1.0, hidden_of(slot) > LOST);
    // One that sits is tested from a little nearer, or its own perch would hide half of it.
    let at = figure.at - vec3f(0.0, 0.0, pose.flare * style.length * figure.size);
    let speck = Speck(at, stroke, colour, unhidden(at.xy, at.z));
    let areas = shares * aspect.pixels;
    @if(MIRRORED) splat(reflection(), speck, areas.x, most_dabs);
    @if(!MIRRORED && HAS_LENS) {
        // A large one's own size adds to its blur: an outline is spread as far as a disc of 0.72 of its length.
        let own = 0.72 * figure.pixels * max(smoothstep(4.0, 9.0, figure.pixels), shares.y / (shares.x + shares.y));
        splat_blurred(speck, length(vec2f(figure.blur, own)), areas.x + areas.y, most_dabs);
    }
    @if(!MIRRORED && !HAS_LENS) {
        splat(finest(), speck, areas.x, most_dabs);
        if shares.y > 0.0 {
            splat(blurs(), beyond(shape_reach(), speck), areas.y, 3.0);
        }
    }
}
