// Which slots a picture shows, and how fully. With TURNOVER the newborn fade in, and the ghosts of the dead fade out.
// appear.wesl has then left a word for each slot in a texture, since a draw has no storage binding to spare.

import package::base::space::world;
import package::base::texels::word_in;

// The word's low half has these, and its high half the boid's factor on its size, which is under 2.
const PRESENCE_BITS = 0xffu;
const IS_GHOST = 0x100u;
const IS_AT_REST = 0x200u;
const SIZE_UNIT = 32767.0;

var presences: texture_2d<u32>;

fn is_ghost(slot: u32) -> bool {
    @if(TURNOVER) return (word_in(presences, slot) & IS_GHOST) != 0u;
    @if(!TURNOVER) return false;
}

// Whether it has stood still since before the last step.
fn is_at_rest(slot: u32) -> bool {
    @if(TURNOVER) return (word_in(presences, slot) & IS_AT_REST) != 0u;
    @if(!TURNOVER) return false;
}

// From 0 to 1.
fn presence_of(slot: u32) -> f32 {
    @if(TURNOVER) return f32(word_in(presences, slot) & PRESENCE_BITS) / f32(PRESENCE_BITS);
    @if(!TURNOVER) return 1.0;
}

fn noted_size_factor(slot: u32) -> f32 {
    return f32(word_in(presences, slot) >> 16u) / SIZE_UNIT;
}

fn is_drawn(slot: u32) -> bool {
    return slot < world.count && presence_of(slot) > 0.0;
}
