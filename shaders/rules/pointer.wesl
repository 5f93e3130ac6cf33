// The push of a mouse or a finger, from a point or from a line.

import package::base::space::{offset_to, world, wrapped};
import package::base::vector::{Vector, narrow};
import package::step::boid::Boid;
import package::step::push::push;
import package::supplied::parameters::pointer_factor;

fn force(boid: Boid) -> Vector {
    let axis = narrow(world.step.pointer_axis);
    let place = narrow(world.step.pointer);
    var offset = offset_to(boid.position, wrapped(place));
    if any(axis != Vector()) {
        offset = place - boid.position;
        offset -= axis * dot(offset, axis);
    }
    if dot(offset, offset) >= world.step.pointer_radius * world.step.pointer_radius {
        return Vector();
    }
    let weight = world.step.pointer_weight * pointer_factor(boid.id);
    return weight * push(world.step.pointer_falloff, offset, world.step.pointer_radius);
}
