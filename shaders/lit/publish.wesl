// Unpacks what pose.wesl has worked out, for another program's shaders. src/render/poses.rs says what each field is.
//
// ATTRIBUTES: how many the scenario has.

import constants::ATTRIBUTES;
import package::base::attributes::attribute_of;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::id_of;
import package::base::space::world;
import package::base::types::NONE;
import package::draw::flock::{position_of, species_of, style_of};
import package::draw::presence::{is_drawn, is_ghost, presence_of};
import package::lit::posed::pose_of;
import package::supplied::columns::{rows, velocities};

struct Pose {
    position: vec3f,
    length: f32,
    forward: vec3f,
    wing_phase: f32,
    up: vec3f,
    wing_amplitude: f32,
    colour: vec3f,
    id: u32,
}

var<storage, read_write> published_poses: array<Pose>;
var<storage, read_write> published_attributes: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn publish_poses(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    var pose = Pose(vec3f(), 0.0, vec3f(1.0, 0.0, 0.0), 0.0, vec3f(0.0, 1.0, 0.0), 0.0, vec3f(), NONE);
    // A ghost's row may be another boid's by now.
    let has_row = is_drawn(slot) && !is_ghost(slot);
    if is_drawn(slot) {
        let own = pose_of(slot, species_of(slot));
        pose = Pose(
            position_of(slot, velocities[slot]),
            style_of(slot).length * sqrt(presence_of(slot)),
            own.axes[0],
            own.phase,
            own.axes[1],
            own.amplitude * (1.0 - own.fold - own.tuck),
            own.material.colour,
            select(NONE, id_of(rows[slot]).x, has_row),
        );
    }
    published_poses[slot] = pose;
    for (var index = 0u; index < ATTRIBUTES; index++) {
        published_attributes[slot * ATTRIBUTES + index] = select(0.0, attribute_of(index, rows[slot]), has_row);
    }
}
