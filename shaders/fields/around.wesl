// The cells before and after one, along each axis.

import constants::WRAPPING;
import package::base::types::Lattice;

// For each axis: how far along the values the cell before, the cell itself and the cell after lie. At an
// edge that doesn't wrap, the cell stands in for the one that it lacks.
struct Around {
    x: vec3u,
    y: vec3u,
    z: vec3u,
    // Whether it has those, as 0 or 1.
    has_x: vec3f,
    has_y: vec3f,
    has_z: vec3f,
}

fn along(axis: u32, cell: u32, cells: u32) -> vec3u {
    let beyond = select(vec2u(0u, cells - 1u), vec2u(cells - 1u, 0u), ((WRAPPING >> axis) & 1u) == 1u);
    return vec3u(select(cell - 1u, beyond.x, cell == 0u), cell, select(cell + 1u, beyond.y, cell + 1u == cells));
}

fn presence_along(axis: u32, cell: u32, cells: u32) -> vec3f {
    let wraps = ((WRAPPING >> axis) & 1u) == 1u;
    return vec3f(f32(wraps | (cell > 0u)), 1.0, f32(wraps | (cell + 1u < cells)));
}

fn around(lattice: Lattice, cell: vec3u) -> Around {
    let cells = lattice.cells;
    return Around(
        along(0u, cell.x, cells.x),
        along(1u, cell.y, cells.y) * cells.x,
        along(2u, cell.z, cells.z) * cells.x * cells.y,
        presence_along(0u, cell.x, cells.x),
        presence_along(1u, cell.y, cells.y),
        presence_along(2u, cell.z, cells.z),
    );
}
