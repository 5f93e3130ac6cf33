// The first call of every pass that can serve an ensemble. It points `world`, `parameters` and `seat` at the
// workgroup's own world, so that no other code knows of the rest.
//
// ENSEMBLE: whether the pass serves one.

import package::base::dispatch::Thread;
import package::base::ensemble::{MOST_WORLDS, Seat, seat};
import package::base::space::world;
import package::base::types::WorldNumbers;
import package::supplied::parameters::{Parameters, parameters};

var<uniform> all_worlds: array<WorldNumbers, MOST_WORLDS>;
var<uniform> all_parameters: array<Parameters, MOST_WORLDS>;

fn enter_world(thread: Thread) {
    @if(ENSEMBLE) {
        world = all_worlds[thread.group.z];
        parameters = all_parameters[thread.group.z];
        seat = Seat(thread.group.z, world.first_segment, world.first_slot, world.first_row);
    }
}
