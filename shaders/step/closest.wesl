// Keeps the nearest of some boids. Of two at one distance a hash chooses, so that neither age nor id is an advantage.

import package::base::random::{FOR_HUNTING, random_bits};
import package::base::space::world;
import package::step::boid::{Boid, Candidate};
import package::supplied::columns::rows;

// All zeros is nobody.
struct Closest {
    // The complement of the squared distance's bits.
    closeness: u32,
    lot: u32,
    slot: u32,
}

fn closer(so_far: Closest, boid: Boid, other: Candidate) -> Closest {
    let closeness = ~bitcast<u32>(other.distance_squared);
    if closeness < so_far.closeness {
        return so_far;
    }
    let lot = random_bits(world.step.random_key, FOR_HUNTING, boid.row, rows[other.slot]).x;
    if closeness > so_far.closeness || lot > so_far.lot {
        return Closest(closeness, lot, other.slot);
    }
    return so_far;
}
