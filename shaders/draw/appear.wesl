// Notes how fully each slot shows, as presence.wesl reads it, where a population can change.

import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::headcounts::is_living;
import package::base::identity::{age_at, birth_time_of, hash_of_id, id_of};
import package::base::space::world;
import package::base::types::{GHOST, NEIGHBOUR_BITS};
import package::draw::flock::size_factor;
import package::draw::presence::{IS_AT_REST, IS_GHOST, PRESENCE_BITS, SIZE_UNIT};
import package::draw::scene::scene;
import package::supplied::columns::{rows, senses};

var<storage, read_write> new_presences: array<u32>;

fn word_for(slot: u32, presence: f32) -> u32 {
    var factor = 1.0;
    @if(SIZES_VARY) {
        factor = size_factor(slot, hash_of_id(id_of(rows[slot])));
    }
    return (u32(factor * SIZE_UNIT) << 16u) | u32(round(saturate(presence) * f32(PRESENCE_BITS)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn appear(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= world.count {
        return;
    }
    var word = 0u;
    if is_living(slot) {
        let is_founder = birth_time_of(rows[slot]).x <= 0.0;
        let steps = age_at(scene.time, rows[slot]) / world.dt + scene.blend;
        word = word_for(slot, select(steps / max(scene.fade, 1e-9), 1.0, is_founder || scene.fade == 0.0));
    } else if senses[slot] >= GHOST {
        // Those that have been taken since the one in which it died.
        let steps = (scene.step - senses[slot]) & NEIGHBOUR_BITS;
        let presence = (scene.fade - f32(steps) - scene.blend) / max(scene.fade, 1e-9);
        word = word_for(slot, presence) | IS_GHOST | select(0u, IS_AT_REST, steps > 0u);
    }
    new_presences[slot] = word;
}
