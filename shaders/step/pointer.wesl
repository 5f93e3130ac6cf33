// Where a mouse or a finger is.

import package::base::space::{offset_to, world, wrapped};
import package::base::vector::{Vector, narrow};

// To its point, or to the nearest point of its line.
fn offset_to_pointer(position: Vector) -> Vector {
    let axis = narrow(world.step.pointer_axis);
    let place = narrow(world.step.pointer);
    var offset = offset_to(position, wrapped(place));
    if any(axis != Vector()) {
        offset = place - position;
        offset -= axis * dot(offset, axis);
    }
    return offset;
}
