// Decides who dies and who has a child, once all have moved.
//
// EXITS: a bit for each axis with such edges. AGES: the species has a lifespan.

import constants::EXITS;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::identity::{birth_time_of, id_of};
import package::base::log::{BOID_DIED, log_event};
import package::base::slots::end_slot;
import package::base::space::world_size;
import package::base::vector::{Vector, axes_in};
import package::step::fate::{CAUGHT, DEATHS, HAS_BRED, LEFT, TOO_OLD, clear_fate, fate_at};
import package::supplied::columns::{positions, rows};
import package::supplied::parameters::parameters;
import package::turnover::agenda::agenda;
import package::turnover::marks::{DYING, PARENTS, free_row, raise_flag, set_parent};

// The low words by slot, for programs that draw the flock themselves.
var<storage, read_write> ids: array<u32>;

fn is_too_old(row: u32) -> bool {
    let birth = birth_time_of(row);
    let last = agenda.species[parameters.part.level].last_old_birth;
    return (birth.x < last.x) | ((birth.x == last.x) & (birth.y <= last.y));
}

fn has_left(position: Vector) -> bool {
    return any(axes_in(EXITS) & ((position < Vector()) | (position > world_size())));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn judge(thread: Thread) {
    let slot = parameters.part.first + thread_index(thread);
    if slot >= end_slot() {
        return;
    }
    let row = rows[slot];
    ids[slot] = id_of(row).x;
    var fate = fate_at(slot) | select(0u, LEFT, EXITS != 0u && has_left(positions[slot]));
    @if(AGES) {
        fate |= select(0u, TOO_OLD, is_too_old(row));
    }
    if fate == 0u {
        return;
    }
    clear_fate(slot);
    if (fate & (HAS_BRED | CAUGHT)) == HAS_BRED {
        raise_flag(PARENTS, slot);
        set_parent(slot, vec3u(id_of(row), row));
    }
    if (fate & DEATHS) != 0u {
        raise_flag(DYING, slot);
        free_row(row);
        log_event(BOID_DIED | (parameters.part.level << 8u) | (firstTrailingBit(fate) << 16u), id_of(row), vec2u());
    }
}
