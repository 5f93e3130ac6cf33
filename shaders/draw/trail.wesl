// After each step, trails fade and every boid adds the path that led to its old position.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::space::world;
import package::base::vector::widen;
import package::draw::deposit::{deposit_stroke, ink, is_in_picture};
import package::draw::flock::{colour_of, magnification, style_of};
import package::draw::scene::{clearness, project, project_vector, scene};
import package::supplied::columns::{old_positions, old_velocities, velocities};

// How much of a pixel a fresh trail covers.
const TRAIL_INK = 0.45;

@compute @workgroup_size(WORKGROUP_SIZE)
fn fade_trails(thread: Thread) {
    let first = 4u * thread_index(thread);
    if first < arrayLength(&ink) && atomicLoad(&ink[first + 3u]) > 0u {
        for (var word = first; word < first + 4u; word++) {
            atomicStore(&ink[word], u32(f32(atomicLoad(&ink[word])) * scene.trail_fade));
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn lay_trails(thread: Thread) {
    let slot = thread_index(thread);
    if !is_living(slot) {
        return;
    }
    let at = project(widen(old_positions[slot]));
    if !is_in_picture(at, 32.0) {
        return;
    }
    let style = style_of(slot);
    let velocity = old_velocities[slot];
    let stroke = project_vector(at, -widen(velocity) * world.dt);
    let width = min(0.3 * style.width * magnification(style, at.z), 1.5 * scene.point);
    deposit_stroke(
        at.xy,
        stroke,
        colour_of(slot, style, velocities[slot]),
        TRAIL_INK * width * min(length(stroke), 64.0) * clearness(at.z),
        48.0,
    );
}
