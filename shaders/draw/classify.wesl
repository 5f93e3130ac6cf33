// Sorts the boids of a 2D world by how they are best drawn. One too small to have a shape adds its area to the density
// map. A larger one in view is shown in a layer, and those that stand out come last.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::unit;
import package::base::vector::widen;
import package::draw::batching::TOP_LAYER;
import package::draw::deposit::{deposit_stroke, is_in_picture};
import package::draw::flock::{colour_of, position_of, style_of};
import package::draw::presence::{is_drawn, presence_of};
import package::draw::scene::{project, project_vector, scene};
import package::draw::shown::{has_shape, pixel_size, show};
import package::supplied::columns::velocities;

@compute @workgroup_size(WORKGROUP_SIZE)
fn classify(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    let velocity = velocities[slot];
    let at = project(position_of(slot, velocity));
    let style = style_of(slot);
    if !is_in_picture(at, pixel_size(style, at.z) + 8.0 * scene.point) {
        return;
    }
    if has_shape(style, at.z) {
        show(slot, select(0u, TOP_LAYER, style.stands_out != 0u));
        return;
    }
    let scale = scene.focal / at.z;
    let body = project_vector(at, widen(unit(velocity)) * style.length);
    let area = style.fill * style.length * style.width * scale * scale * presence_of(slot);
    deposit_stroke(at.xy - 0.5 * body, body, colour_of(slot, style, velocity), area, 3.0);
}
