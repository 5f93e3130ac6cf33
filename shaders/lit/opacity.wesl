// Fills the volumes. Each boid adds its share of a cell's cross-section, and then each column becomes the light that
// reaches the front of each of its cells.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::space::world;
import package::draw::scene::{nearest_depth, scene};
import package::lit::figure::figure_of;
import package::lit::volumes::{EYE, EYE_CELLS, SLICES, Volume, is_across, place_before_eye, place_under_sun, sun_volume, word_in};

// What an optical depth of 1 adds to a cell. Whole numbers add up alike in any order.
const OPAQUE = 262144.0;

var<storage, read_write> volumes: array<atomic<u32>>;

// `area` is a share of the whole volume's cross-section.
fn add(volume: Volume, place: vec3f, area: f32) {
    if is_across(place) {
        let cells = f32(volume.cells);
        let cell = vec3u(max(place * vec3f(cells, cells, 1.0), vec3f()));
        atomicAdd(&volumes[word_in(volume, cell)], u32(min(area * cells * cells, 0.4) * OPAQUE + 0.5));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather_opacity(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    let figure = figure_of(slot);
    let area = dot(scene.stage.bodies[figure.species].silhouette, vec3f(1.0 / 3.0)) * figure.size * figure.size;
    add(sun_volume(), place_under_sun(figure.position), area / (scene.stage.sun_span * scene.stage.sun_span));
    if figure.at.z > nearest_depth() {
        let scale = scene.focal / figure.at.z;
        add(EYE, place_before_eye(figure.at), area * scale * scale / (scene.size.x * scene.size.y));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn integrate_opacity(thread: Thread) {
    var column = thread_index(thread);
    var volume = EYE;
    // A tight clump would hide all of its cell, though it covers only a part.
    var most = 1.2;
    if column >= EYE_CELLS * EYE_CELLS {
        column -= EYE_CELLS * EYE_CELLS;
        volume = sun_volume();
        most = 8.0;
    }
    if column >= volume.cells * volume.cells {
        return;
    }
    var light = 1.0;
    for (var slice = 0u; slice < SLICES; slice++) {
        let word = volume.first + slice * volume.cells * volume.cells + column;
        let depth = f32(atomicLoad(&volumes[word])) / OPAQUE;
        atomicStore(&volumes[word], bitcast<u32>(light));
        light *= exp(-min(depth, most));
    }
}
