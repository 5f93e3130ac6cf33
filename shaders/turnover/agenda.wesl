// What the host knows of a step's turnover beforehand, and what `reckon` then works out.

import package::base::types::MOST_SPECIES;

// For one species.
struct Terms {
    // Those who were born at or before this time are too old after the step.
    last_old_birth: vec2f,
    capacity: u32,
    arrivals: u32,
    // Its first arrival's place among all of the step's.
    @size(16) first_arrival: u32,
}

struct Agenda {
    species: array<Terms, 8>,
    @size(16) time_after: vec2f,
}

// For one species.
struct Reckoning {
    first_slot: u32,
    room: u32,
    // Before the turnover.
    living: u32,
    deaths: u32,
    // The ranks of its first among the dying, the parents and the free rows.
    first_dying: u32,
    first_parent: u32,
    first_free: u32,
    parents: u32,
    // The parents and then the arrivals, and how many of those there is a place for.
    candidates: u32,
    births: u32,
    first_id: vec2u,
    // The low word of its deaths in earlier steps.
    earlier_deaths: u32,
    // As the agenda has them, which spares later passes that buffer.
    first_arrival: u32,
    time_after: vec2f,
}

var<uniform> agenda: Agenda;
var<uniform> reckonings: array<Reckoning, MOST_SPECIES>;

fn plus(number: vec2u, more: u32) -> vec2u {
    return vec2u(number.x + more, number.y + u32(number.x > ~more));
}
