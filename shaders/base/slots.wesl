// Where a pass's boids end. With TURNOVER its part is the slots of the species `part.level`, and not all are filled.

import package::base::space::world;
import package::supplied::parameters::parameters;

fn end_slot() -> u32 {
    @if(TURNOVER) return parameters.part.first + world.headcounts.species[parameters.part.level].living;
    @if(!TURNOVER) return parameters.part.end;
}
