// What a boid's colour shows: the variants of `ColourBy`.

const BY_SPECIES = 0u;
const BY_HEADING = 1u;
const BY_SPEED = 2u;
const BY_FORCE = 3u;
const BY_EFFORT = 4u;
const BY_CROWDING = 5u;
const BY_FED = 6u;
const BY_ALARM = 7u;
