// The cells of each field. All fields share one array of values, in which x runs fastest.

import package::base::space::{world, world_size, wrapped};
import package::base::types::{MOST_FIELDS, NONE, Lattice};
import package::base::vector::{Vector, widen};

// A rule may give any number. Past the last field come copies of the first.
fn lattice_of(field: u32) -> Lattice {
    return world.lattices[field % MOST_FIELDS];
}

fn index_of(lattice: Lattice, cell: vec3u) -> u32 {
    return (cell.z * lattice.cells.y + cell.y) * lattice.cells.x + cell.x;
}

fn is_in_world(position: Vector) -> bool {
    return all((position >= Vector()) & (position <= world_size()));
}

// The index of the cell that holds a point, or NONE outside the world.
fn cell_at(lattice: Lattice, position: Vector) -> u32 {
    let inside = wrapped(position);
    let cell = min(vec3u(widen(inside) * lattice.cells_per_unit), lattice.cells - 1u);
    return select(NONE, index_of(lattice, cell), is_in_world(inside));
}
