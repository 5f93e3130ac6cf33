// What perching adds to the other rules' passes. The rest of it is in shaders/perch.
//
// One that sits looks for no neighbours. So it is the one that takes off in alarm that startles those that it sees.

import constants::PERCHED;
import package::base::attributes::set_attribute;
import package::base::memory::PLACE;
import package::base::space::Motion;
import package::base::store::{old_word, raise_word};
import package::base::vector::Vector;
import package::perch::approach::moved_to;
import package::perch::plan::{ALARM, LEAVING, Plan, SITTING, set_plan, stage_in};
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::columns::rows;

// Whether the boid spreads alarm. It is read once, at the first candidate.
alias Sum = u32;
const UNREAD = 0u;
const CALM = 1u;
const ALARMING = 2u;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    var mood = sum;
    if mood == UNREAD {
        let word = old_word(PLACE, boid.slot);
        mood = select(CALM, ALARMING, word >= ALARM && stage_in(word) == LEAVING);
    }
    if mood == ALARMING && other.is_seen {
        let word = old_word(PLACE, other.slot);
        if stage_in(word) == SITTING {
            raise_word(PLACE, rows[other.slot], word | ALARM);
        }
    }
    return mood;
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    return Vector();
}

// One that was caught starts again in the air.
fn after_move(boid: Boid, motion: Motion) -> Motion {
    if any(motion.position != moved_to) {
        set_plan(boid.row, Plan());
        set_attribute(PERCHED, boid.row, 0.0);
    }
    return motion;
}
