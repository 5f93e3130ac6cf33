// Adds each boid that has no shape to the map of specks, or to that of blurs. The maps hold the roots of colours, or
// dark ones would round to nothing.
//
// MIRRORED: in the lake every boid is a speck.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::draw::deposit::{deposit_in, is_in_picture};
import package::draw::maps::{Map, blurs, finest, reflection};
import package::draw::outline::BIRD;
import package::draw::presence::is_drawn;
import package::draw::scene::{project_vector, scene};
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::light::{light_at, lit};
import package::lit::posed::{aspect_of, hidden_of, pose_of};
import package::lit::reach::shape_reach;
import package::lit::solids::unhidden;
import package::lit::view::seen_direction;

// Behind this optical depth of others, a boid's shape is lost anyway.
const LOST = 1.2;

// In up to three dabs along a stroke through `pixel`.
fn splat(map: Map, pixel: vec2f, stroke: vec2f, colour: vec3f, pixels: f32, is_lost: bool) {
    let coarseness = f32(map.coarseness);
    let dabs = clamp(round(0.7 * length(stroke) / coarseness), 1.0, select(3.0, 1.0, is_lost));
    let texels = pixels / (dabs * coarseness * coarseness);
    // Opacity levels off as ink adds up, which would fade the largest specks just before their outlines take over.
    let area = min(texels * (1.0 + min(0.2 * texels * texels, 0.6)), 16.0) * coarseness * coarseness;
    for (var dab = 0.5; dab < dabs && area > 0.0; dab += 1.0) {
        deposit_in(map, pixel + 0.8 * stroke * (dab / dabs - 0.5), colour, area);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn splat_specks(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    let figure = figure_of(slot);
    // As a speck, and as a blur.
    @if(MIRRORED) let shares = vec2f(f32(figure.position.y > scene.surroundings.water_level), 0.0);
    @if(!MIRRORED) let detail = detail_of(figure, hidden_of(slot));
    @if(!MIRRORED) let shares = vec2f(detail.speck, detail.blur);
    if all(shares == vec2f()) || !is_in_picture(figure.at, figure.pixels + 2.0) {
        return;
    }
    let pose = pose_of(slot, figure.species);
    let light = light_at(figure.position, pose.sunshine);
    let aspect = aspect_of(figure, pose, light.ray);
    let colour = min(sqrt(lit(pose.material, aspect.normal, light)), vec3f(4.0));

    // Its area is spread along its body or its wings.
    let style = scene.styles[figure.species];
    var stroke = project_vector(figure.at, seen_direction(pose.axes[0]) * style.length * figure.size);
    let span = project_vector(figure.at, seen_direction(pose.axes[2]) * style.width * figure.size);
    stroke = select(
        stroke,
        span,
        scene.surroundings.bodies[figure.species].outline == BIRD && dot(span, span) > dot(stroke, stroke),
    );
    let is_lost = hidden_of(slot) > LOST;
    let seen = unhidden(figure.at.xy, figure.at.z);
    @if(MIRRORED) splat(reflection(), figure.at.xy, stroke, colour, shares.x * aspect.pixels * seen, is_lost);
    @if(!MIRRORED) {
        splat(finest(), figure.at.xy, stroke, colour, shares.x * aspect.pixels * seen, is_lost);
        if shares.y > 0.0 {
            // Solids within the reach of shapes hide a blur pixel by pixel, in compose.wesl.
            let uncovered = seen + 1.0 - unhidden(figure.at.xy, shape_reach());
            splat(blurs(), figure.at.xy, stroke, colour, shares.y * aspect.pixels * uncovered, false);
        }
    }
}
