//! The cells of a shape, in an order that keeps neighbours together. Numbers that are spread evenly over the list then
//! pick places that are spread evenly over the shape, however thin its parts.

use glam::{UVec3, Vec3};

use super::{DistanceField, distance_field::GROWTH, lattice::nodes_of, mask::Mask};

#[derive(Debug, Default)]
pub(crate) struct Filling {
    /// Each has 10 bits for x, y and z, from the lowest.
    pub cells: Vec<u32>,
    /// The box that is fitted, in cells. A flat shape's has no depth, and its y goes down.
    pub extent: Vec3,
    pub middle: Vec3,
}

impl Filling {
    pub(super) fn of_mask(mask: &Mask) -> Self {
        let extent = mask.extent.extend(0.0);
        Self::new(mask.cells().map(|cell| cell.extend(0)), extent, extent / 2.0)
    }

    /// A cell round each node that is inside, or within half a cell of the surface.
    pub(super) fn of_distances(distances: &DistanceField) -> Self {
        let nodes = nodes_of(distances.cells).filter(|&node| distances.at(node) <= 0.52 - GROWTH);
        Self::new(nodes, distances.extent.max(Vec3::ONE), distances.cells.as_vec3() / 2.0 + 0.5)
    }

    fn new(cells: impl Iterator<Item = UVec3>, extent: Vec3, middle: Vec3) -> Self {
        let spread: Vec<u32> =
            (0..1024).map(|number: u32| (0..10).map(|bit| (number >> bit & 1) << (3 * bit)).sum()).collect();
        let morton =
            |cell: UVec3| spread[cell.x as usize] | spread[cell.y as usize] << 1 | spread[cell.z as usize] << 2;
        let mut keyed: Vec<_> = cells.map(|cell| (morton(cell), cell.x | cell.y << 10 | cell.z << 20)).collect();
        keyed.sort_unstable();
        Self { cells: keyed.into_iter().map(|(_, cell)| cell).collect(), extent, middle }
    }
}
