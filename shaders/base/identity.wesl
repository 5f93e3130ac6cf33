// Who a boid is. In a fixed population its row in the store is its id. Otherwise a newborn takes the lowest free row,
// and the store holds its id and the time of its birth.
//
// LOOKS_UP_IDS: the store has them, and the pass needs them.

import package::base::space::world;
import package::base::store::word_of;
import package::supplied::columns::FIRST_OF_LIFE;

// Each takes two planes. An id is a low word and a high one, and a time is a float and what that leaves over.
const ID = FIRST_OF_LIFE;
const BIRTH_TIME = FIRST_OF_LIFE + 2u;

fn id_of(row: u32) -> vec2u {
    var id = vec2u(row, 0u);
    @if(LOOKS_UP_IDS) {
        id.x = word_of(ID, row);
        // Each word is a read from afar, and most runs never need the second.
        if world.headcounts.next_id.y > 0u {
            id.y = word_of(ID + 1u, row);
        }
    }
    return id;
}

// One word for the hashes. It is the id itself, until that needs two.
fn hash_of_id(id: vec2u) -> u32 {
    return id.x + id.y * 0x9e3779b9u;
}

fn birth_time_of(row: u32) -> vec2f {
    @if(LOOKS_UP_IDS) return bitcast<vec2f>(vec2u(word_of(BIRTH_TIME, row), word_of(BIRTH_TIME + 1u, row)));
    @if(!LOOKS_UP_IDS) return vec2f();
}

fn age_at(time: vec2f, row: u32) -> f32 {
    let parts = time - birth_time_of(row);
    return parts.x + parts.y;
}
