// Fills the volumes. Each boid adds its share of a cell's cross-section, and then each column becomes the light that
// reaches the front of each of its cells. It also adds up what shapes would cost, for reach.wesl.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::random::dither;
import package::draw::presence::is_drawn;
import package::draw::scene::{nearest_depth, scene};
import package::lit::figure::{Figure, figure_of};
import package::lit::sizes::{wants_mesh, wants_shape};
import package::lit::volumes::{
    COST_WORD, EYE_CELLS, NO_END, REACH_WORD, SLICES, Volume, depth_of_slice, eye_volume, is_across,
    place_before_eye, place_under_sun, sun_volume, word_in,
};
import package::supplied::columns::rows;

// What an optical depth of 1 adds to a cell. Whole numbers add up alike in any order.
const OPAQUE = 262144.0;
// Only one boid in this many adds its cost, or all would wait for the same few words.
const POLLED = 4u;
// But every mesh with this many triangles adds its share. Counted for several, one alone could pass the least budget.
const HEAVY = 4096.0;
// A shape costs 1, and 1 more for each square of this share of the picture's height.
const COSTLY_SIZE = 0.011;

var<storage, read_write> volumes: array<atomic<u32>>;

// `area` is a share of the whole volume's cross-section.
fn add(volume: Volume, place: vec3f, area: f32) {
    if is_across(place) {
        let cells = f32(volume.cells);
        let cell = vec3u(max(place * vec3f(cells, cells, 1.0), vec3f()));
        atomicAdd(&volumes[word_in(volume, cell)], u32(min(area * cells * cells, 0.4) * OPAQUE + dither(place.xy)));
    }
}

fn add_cost(word: u32, cost: f32) {
    let whole = u32(cost + 0.5);
    // Far past any budget it stops, and so can't overflow.
    if whole > 0u && atomicLoad(&volumes[word]) < 1u << 24u {
        atomicAdd(&volumes[word], whole);
    }
}

fn add_costs(figure: Figure, slice: u32, is_polled: bool) {
    let triangles = f32(scene.surroundings.bodies[figure.species].index_count / 3u);
    let is_heavy = triangles >= HEAVY;
    if is_polled || is_heavy {
        let share = select(1.0, 1.0 / f32(POLLED), is_heavy);
        add_cost(COST_WORD + slice, saturate(4.0 * wants_mesh(figure)) * triangles * share);
    }
    if is_polled {
        // One that is out of focus has a wider quad, and no mesh to take its place however large it is.
        let size = min((figure.pixels + 3.0 * figure.blur) / (COSTLY_SIZE * scene.size.y), select(8.0, 40.0, figure.blur > 1.0));
        add_cost(COST_WORD + SLICES + slice, saturate(40.0 * wants_shape(figure)) * (1.0 + size * size));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather_opacity(thread: Thread) {
    let slot = thread_index(thread);
    if !is_drawn(slot) {
        return;
    }
    let figure = figure_of(slot);
    let area = dot(scene.surroundings.bodies[figure.species].silhouette, vec3f(1.0 / 3.0)) * figure.size * figure.size;
    add(sun_volume(), place_under_sun(figure.position), area / (scene.surroundings.sun_span * scene.surroundings.sun_span));
    if figure.at.z > nearest_depth() {
        let scale = scene.focal / figure.at.z;
        let place = place_before_eye(figure.at);
        add(eye_volume(), place, area * scale * scale / (scene.size.x * scene.size.y));
        if is_across(place) {
            add_costs(figure, min(u32(place.z), SLICES - 1u), rows[slot] % POLLED == 0u);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn integrate_opacity(thread: Thread) {
    var column = thread_index(thread);
    var volume = eye_volume();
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

// The depth at which the costs from `first` on have used up `budget`.
fn reach_of(first: u32, budget: f32) -> f32 {
    var left = budget;
    for (var slice = 0u; slice < SLICES; slice++) {
        let cost = f32(min(atomicLoad(&volumes[first + slice]), 1u << 24u) * POLLED);
        if cost > left {
            return depth_of_slice(f32(slice) + left / cost);
        }
        left -= cost;
    }
    return NO_END;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn find_reach(thread: Thread) {
    if thread_index(thread) == 0u {
        let shapes = reach_of(COST_WORD + SLICES, scene.surroundings.most_shapes);
        atomicStore(
            &volumes[REACH_WORD],
            bitcast<u32>(min(reach_of(COST_WORD, scene.surroundings.most_triangles), 0.8 * shapes)),
        );
        atomicStore(&volumes[REACH_WORD + 1u], bitcast<u32>(shapes));
    }
}
