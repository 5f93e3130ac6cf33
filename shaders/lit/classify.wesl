// Notes the light on each boid and what hides it, and shows it in the layers that it needs.
//
// IS_INSPECTING: a boid that the inspector marks needs a quad, whatever else it is drawn as.
// HAS_SHADOWS: obstacles cast them.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::draw::batching::{MESH_LAYER, TOP_LAYER};
import package::draw::deposit::is_in_picture;
import package::draw::marks::{UNMARKED, mark_of};
import package::draw::presence::is_drawn;
import package::draw::scene::scene;
import package::draw::shown::show;
import package::lit::detail::{DEEPEST, detail_of};
import package::lit::figure::figure_of;
import package::lit::shade::{depth_of_flock, sunshine_at};
import package::lit::shadows::unshadowed;

var<storage, read_write> poses: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn classify(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    let figure = figure_of(slot);
    let is_in_view = is_in_picture(figure.at, figure.pixels + figure.blur + 8.0 * scene.point);
    var light = vec4f(0.0, 0.0, 1.0, 1.0);
    if is_in_view {
        let hidden = select(depth_of_flock(figure.at), 0.0, scene.styles[figure.species].stands_out != 0u);
        light = vec4f(0.0, 0.0, sunshine_at(figure.position), hidden / DEEPEST);
    }
    let packed = pack4x8unorm(light);
    poses[slot].w |= packed;
    if !is_in_view {
        return;
    }
    @if(HAS_SHADOWS) {
        // At its head, which is clear of a surface that it sits on.
        let head = figure.position + vec3f(0.0, scene.styles[figure.species].length * figure.size, 0.0);
        poses[slot].y |= pack4x8unorm(vec4f(0.0, 0.0, 0.0, 1.0 - unshadowed(head, vec3f(0.0, 1.0, 0.0))));
    }
    let detail = detail_of(figure, unpack4x8unorm(packed).w * DEEPEST);
    var has_quad = detail.outline > 0.0;
    @if(IS_INSPECTING) {
        has_quad |= mark_of(slot, figure.species) != UNMARKED;
    }
    if has_quad {
        let nearness = u32(clamp(2.0 - 1.5 * log2(figure.at.z / scene.distance), 0.0, f32(TOP_LAYER)));
        show(slot, select(nearness, TOP_LAYER, scene.styles[figure.species].stands_out != 0u));
    }
    if detail.mesh > 0.0 {
        show(slot, MESH_LAYER);
    }
}
