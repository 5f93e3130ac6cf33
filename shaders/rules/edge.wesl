// The mean of the directions to the neighbours is near 0 inside a flock, and up to 1 at its edge. The pull goes as the
// square of that, so it sharpens the border and leaves the inside alone.

import package::base::space::unit;
import package::base::vector::Vector;
import package::step::boid::{Boid, Neighbour, Neighbourhood};
import package::supplied::parameters::edge_weight;

alias Sum = Vector;

fn add(sum: Sum, boid: Boid, other: Neighbour) -> Sum {
    return sum + select(Vector(), unit(other.offset), other.is_seen);
}

fn force(sum: Sum, boid: Boid, around: Neighbourhood) -> Vector {
    let inward = sum / f32(max(around.count, 1u));
    return edge_weight(boid.id) * length(inward) * inward;
}
