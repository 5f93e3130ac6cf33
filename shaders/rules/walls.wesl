// A spring in the margin along each edge.

import package::base::space::world_size;
import package::base::vector::Vector;
import package::step::boid::Boid;
import package::supplied::parameters::{parameters, wall_weight};

fn force(boid: Boid) -> Vector {
    let margin = parameters.wall_margin;
    let depth = max(margin - boid.position, Vector()) - max(boid.position - (world_size() - margin), Vector());
    return wall_weight(boid.id) * depth;
}
