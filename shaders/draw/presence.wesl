// Which slots a picture shows, and how fully. With TURNOVER the newborn fade in, and the ghosts of the dead fade out.

import package::base::headcounts::is_living;
import package::base::identity::{age_at, birth_time_of};
import package::base::space::world;
import package::base::types::{GHOST, NEIGHBOUR_BITS};
import package::draw::scene::scene;
import package::supplied::columns::{rows, senses};

fn is_ghost(slot: u32) -> bool {
    @if(TURNOVER) return slot < world.count && senses[slot] >= GHOST;
    @if(!TURNOVER) return false;
}

// The steps that have been taken since the one in which it died.
fn steps_as_ghost(slot: u32) -> u32 {
    return (scene.step - senses[slot]) & NEIGHBOUR_BITS;
}

// Whether it has stood still since before the last step.
fn is_at_rest(slot: u32) -> bool {
    @if(TURNOVER) return is_ghost(slot) && steps_as_ghost(slot) > 0u;
    @if(!TURNOVER) return false;
}

// From 0 to 1, for a slot that holds a boid or a ghost.
fn presence_of(slot: u32) -> f32 {
    @if(TURNOVER) if is_ghost(slot) {
        return saturate((scene.fade - f32(steps_as_ghost(slot)) - scene.blend) / max(scene.fade, 1e-9));
    }
    @if(TURNOVER) if birth_time_of(rows[slot]).x > 0.0 && scene.fade > 0.0 {
        return saturate((age_at(scene.time, rows[slot]) / world.dt + scene.blend) / scene.fade);
    }
    return 1.0;
}

fn is_drawn(slot: u32) -> bool {
    @if(TURNOVER) return (is_living(slot) || is_ghost(slot)) && presence_of(slot) > 0.0;
    @if(!TURNOVER) return is_living(slot);
}
