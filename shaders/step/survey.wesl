// Draws the ration of the search by radius that follows. The cells tell how many candidates a boid has, so a step that
// has no room for them stalls here, and the search itself has no code for that.
//
// It asks for every `part.stride`th boid. Boids in adjacent slots are in the same crowd, so it misses no crowd that
// would fill a workgroup.
//
// SOUGHT, PERCHES: as in within.wesl.

import constants::SOUGHT;
import package::base::dispatch::{WORKGROUP_SIZE, Thread, thread_index};
import package::base::enter::enter_world;
import package::base::ration::{may_look, tally};
import package::base::slots::end_slot;
import package::grid::segments::{grid_of_species, nth_species};
import package::grid::walk::{begin_shared_walk, has_spans, next_span};
@if(PERCHES) import package::perch::plan::is_resting;
import package::step::sample::{budget, everyone, is_allowed};
import package::supplied::columns::old_positions;
import package::supplied::parameters::parameters;

// Among boids at one point a search starts again, and parts each pair. That takes so many times as long.
const PILE_COST = 3u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn survey(thread: Thread) {
    enter_world(thread);
    let slot = parameters.part.first + thread_index(thread) * parameters.part.stride;
    if slot >= end_slot() {
        return;
    }
    @if(PERCHES) if is_resting(slot) {
        return;
    }
    var candidates = 0u;
    var visits = 0u;
    for (var index = 0u; index < countOneBits(SOUGHT); index++) {
        let species = nth_species(SOUGHT, index);
        let grid = grid_of_species(species);
        var walk = begin_shared_walk(grid, old_positions[slot], parameters.radii[species / 4u][species % 4u]);
        while has_spans(walk) {
            let span = next_span(grid, &walk);
            candidates += span.end - span.first;
            visits = select(visits, candidates, is_allowed(everyone(), candidates));
        }
    }
    // One that overruns its budget starts again with a sample.
    visits += select(0u, budget(), visits < candidates);
    let next = min(slot + 1u, end_slot() - 1u);
    let cost = visits * select(1u, PILE_COST, (next != slot) & all(old_positions[next] == old_positions[slot]));
    if may_look(cost, cost - parameters.ration.free, 1u) {
        tally(thread_index(thread), visits);
    }
}
