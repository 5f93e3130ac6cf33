// Which slots hold a boid. Where a population can change, only the GPU knows that.
//
// TURNOVER: boids can be born, arrive or die.

import package::base::space::world;
import package::base::types::MOST_SPECIES;

// For a lone world.
fn is_living(slot: u32) -> bool {
    @if(!TURNOVER) return slot < world.count;
    @if(TURNOVER) return is_counted(slot);
}

fn is_counted(slot: u32) -> bool {
    var is_so = false;
    for (var species = 0u; species < MOST_SPECIES; species++) {
        is_so |= slot - world.headcounts.species[species].first_slot < world.headcounts.species[species].living;
    }
    return is_so;
}
