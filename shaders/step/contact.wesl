// One obstacle as a boid meets it.

import package::base::obstacle_tree::obstacle_in;
import package::base::solid::{cell_size_of, nearest_surface};
import package::base::space::world_size;
import package::base::vector::{Vector, largest, narrow};

// Some 16 units in the last place.
const ROUNDING = 2e-6;
// The most strides of one march. A move that needs more stops where it has got to.
const MARCHES = 64u;

// How far boids stay from a surface: enough that rounding can't put them inside.
fn skin(position: Vector) -> f32 {
    return ROUNDING * max(largest(abs(position)), largest(world_size()));
}

// An obstacle's nearest surface.
struct Contact {
    index: u32,
    distance: f32,
    normal: Vector,
    // It is thicker far from the obstacle's centre, where rounding error is larger.
    skin: f32,
    // How deep a boid may go into a distance field, so that it slides over bumps. That is still outside the mesh.
    // 0 for other shapes.
    give: f32,
}

fn contact_with(leaf: u32, position: Vector) -> Contact {
    let obstacle = obstacle_in(leaf);
    let offset = position - narrow(obstacle.centre);
    let surface = nearest_surface(obstacle, offset);
    let thickness = max(skin(position), ROUNDING * dot(abs(offset), abs(surface.normal)));
    return Contact(obstacle.index, surface.distance, surface.normal, thickness, 0.25 * cell_size_of(obstacle));
}

// How far a straight move can surely go from a distance field's surface.
// Even a sheet is 1.5 cells thick at the depth of its give.
fn stride_from(contact: Contact) -> f32 {
    return max(0.9 * contact.distance, 2.0 * contact.give);
}

// The share of a move before it goes too deep into a distance field, which need not be convex.
fn marched_share(leaf: u32, position: Vector, wanted: Vector, first: Contact) -> f32 {
    let span = max(length(wanted), 1e-30);
    var contact = first;
    var share = 0.0;
    for (var march = 0u; march < MARCHES && share < 1.0; march++) {
        let next = min(share + stride_from(contact) / span, 1.0);
        contact = contact_with(leaf, position + next * wanted);
        if contact.distance < -contact.give {
            break;
        }
        share = next;
    }
    return share;
}
