// Adds each boid that has no shape to the density map. The map holds the roots of colours, or dark ones would round to
// nothing.
//
// MIRRORED: in the lake every boid is a speck.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::draw::deposit::{deposit, is_in_picture};
import package::draw::outline::BIRD;
import package::draw::scene::{project_vector, scene};
import package::lit::detail::detail_of;
import package::lit::figure::figure_of;
import package::lit::light::{light_at, lit};
import package::lit::posed::{aspect_of, hidden_of, pose_of};
import package::lit::solids::unhidden;
import package::lit::view::seen_direction;

@compute @workgroup_size(WORKGROUP_SIZE)
fn splat_specks(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let figure = figure_of(slot);
    @if(MIRRORED) let share = f32(figure.position.y > scene.stage.water_level);
    @if(!MIRRORED) let share = detail_of(figure, hidden_of(slot)).speck;
    if share == 0.0 || !is_in_picture(figure.at, figure.pixels + 2.0) {
        return;
    }
    let pose = pose_of(slot, figure.species);
    let light = light_at(figure.position, pose.sunshine);
    let aspect = aspect_of(figure, pose, light.ray);
    let colour = min(sqrt(lit(pose.material, aspect.normal, light)), vec3f(4.0));

    // Its area goes into up to three dabs, along its body or its wings.
    let style = scene.styles[figure.species];
    var stroke = project_vector(figure.at, seen_direction(pose.axes[0]) * style.length * figure.size);
    let span = project_vector(figure.at, seen_direction(pose.axes[2]) * style.width * figure.size);
    stroke = select(stroke, span, scene.stage.bodies[figure.species].outline == BIRD && dot(span, span) > dot(stroke, stroke));
    let dabs = clamp(round(0.7 * length(stroke)), 1.0, 3.0);
    var area = share * aspect.pixels * unhidden(figure.at.xy, figure.at.z) / dabs;
    // Opacity levels off as ink adds up, which would fade the largest specks just before their outlines take over.
    area *= 1.0 + min(0.2 * area * area, 0.6);
    for (var dab = 0.5; dab < dabs && area > 0.0; dab += 1.0) {
        deposit(figure.at.xy + 0.8 * stroke * (dab / dabs - 0.5), colour, min(area, 16.0));
    }
}
