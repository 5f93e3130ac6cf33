// What a boid's colour shows, for the renderer and for packed frames.
//
// SHOWS_ATTRIBUTE: it shows the one at the place SHOWN_ATTRIBUTE. SHOWS_FLOCK: it shows its flock.

import constants::SHOWN_ATTRIBUTE;
import package::base::attributes::attribute_of;
import package::base::types::{NEIGHBOUR_BITS, PREDATOR_CLOSE, PREDATOR_IN_SIGHT};
import package::supplied::columns::{fed_of, old_velocities, rows, senses, velocities};

// The variants of `ColourBy`.
const BY_SPECIES = 0u;
const BY_HEADING = 1u;
const BY_SPEED = 2u;
const BY_FORCE = 3u;
const BY_EFFORT = 4u;
const BY_CROWDING = 5u;
const BY_FED = 6u;
const BY_ALARM = 7u;
const BY_FLOCK = 8u;
const BY_ATTRIBUTE = 9u;

// As census/flocks.wesl has written them.
var<storage> flock_marks: array<u32>;

// The values that reach the ends of the ramp.
struct Scales {
    speed_range: vec2f,
    // The change of velocity in one step that reaches the top of the ramp.
    most_change: f32,
    most_neighbours: f32,
    // Empty for a species that lacks the attribute.
    attribute_range: vec2f,
}

struct Shade {
    // If false, the boid has its species' own colour.
    is_on_ramp: bool,
    // The position on the colour ramp, from 0 to 1.
    share: f32,
    // The speed, scaled from 0 to 1. The effort mode shows it beside the force.
    speed: f32,
}

@if(SHOWS_ATTRIBUTE)
fn shade_of(slot: u32, colour_by: u32, scales: Scales) -> Shade {
    let range = scales.attribute_range;
    let share = (attribute_of(SHOWN_ATTRIBUTE, rows[slot]) - range.x) / max(range.y - range.x, 1e-30);
    return Shade(colour_by != BY_SPECIES && range.x < range.y, saturate(share), 0.0);
}

// A flock keeps its hue for as long as it keeps its lowest id. Steps of the golden ratio spread the hues evenly.
@if(SHOWS_FLOCK)
fn shade_of(slot: u32, colour_by: u32, scales: Scales) -> Shade {
    let mark = flock_marks[rows[slot]];
    return Shade(colour_by != BY_SPECIES && mark != 0u, f32((mark * 0x9e3779b9u) >> 16u) / 65536.0, 0.0);
}

// A heading depends on the camera, and is left to the caller.
@if(!SHOWS_ATTRIBUTE && !SHOWS_FLOCK)
fn shade_of(slot: u32, colour_by: u32, scales: Scales) -> Shade {
    let velocity = velocities[slot];
    let speed = saturate((length(velocity) - scales.speed_range.x) / (scales.speed_range.y - scales.speed_range.x));
    switch colour_by {
        case BY_SPEED: {
            return Shade(true, speed, speed);
        }
        case BY_FORCE, BY_EFFORT: {
            let force = saturate(distance(velocity, old_velocities[slot]) / scales.most_change);
            return Shade(true, select(force, sqrt(force), colour_by == BY_FORCE), speed);
        }
        case BY_CROWDING: {
            return Shade(true, saturate(sqrt(f32(senses[slot] & NEIGHBOUR_BITS) / scales.most_neighbours)), speed);
        }
        case BY_FED: {
            return Shade(fed_of(rows[slot]) > 0u, 1.0, speed);
        }
        case BY_ALARM: {
            let alarm = senses[slot];
            return Shade((alarm & PREDATOR_IN_SIGHT) != 0u, f32((alarm & PREDATOR_CLOSE) != 0u), speed);
        }
        default: {
            return Shade();
        }
    }
}
