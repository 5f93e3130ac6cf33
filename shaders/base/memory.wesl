// The planes of the store that hold a boid's memory. src/state/memory.rs lists them.
//
// ATTRIBUTES: how many the scenario has.

import constants::ATTRIBUTES;
import package::supplied::columns::FIRST_ATTRIBUTE;

const BEAT = FIRST_ATTRIBUTE + ATTRIBUTES;
const MANNER = BEAT + 1u;
const PLACE = BEAT + 2u;
const WAIT = BEAT + 3u;
