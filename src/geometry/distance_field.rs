//! A shape as signed distances on a lattice, so that a step costs the same for any number of triangles.
//!
//! The solid is all that lies within one cell of the surface, and all that this shuts off from outside. So a sheet is as
//! good a barrier as a closed mesh, surfaces may overlap, and their winding doesn't matter. Between nodes the
//! distance to a surface is overstated by at most √3 / 2 of a cell, so the values are negative on every triangle.

use glam::{BVec3, UVec3, Vec3};

use super::{
    Parsed,
    lattice::{Lattice, nodes_of},
    mask::Mask,
    mesh::Mesh,
    triangle::{for_cells_touched, nearest_point},
};
use crate::wgsl::from_shader;

/// How far the solid reaches beyond the surface, in cells.
pub(super) const GROWTH: f32 = 1.0;
/// The cells round the bounding box.
const MARGIN: f32 = 3.0;
const MOST_CELLS: f32 = (1 << 20) as f32;
const MOST_CELLS_ACROSS: f32 = 500.0;
/// The most cells that the triangles may touch, each counted anew for each triangle.
const MOST_TOUCHED: f32 = (1 << 25) as f32;
/// The distance, in cells, that the largest 16-bit number stands for.
const RANGE: u32 = from_shader!("base/distance_field", RANGE);

#[derive(Debug)]
pub(crate) struct DistanceField {
    /// The shape's bounding box is in their middle. A flat one has a single layer of them.
    pub cells: UVec3,
    /// In the units of its file.
    pub cell_size: f32,
    /// The size of that box, in cells.
    pub extent: Vec3,
    /// At the cells' corners. A flat one has only those of one side.
    values: Vec<i16>,
}

impl DistanceField {
    pub(super) fn of_mesh(mesh: &Mesh) -> Self {
        let (centre, size) = mesh.bounds();
        let (cells, cell_size) = lay_out(size);
        let mut lattice = Lattice::new(cells + 1);
        for triangle in &mesh.triangles {
            let corners = triangle.map(|corner| (corner - centre) / cell_size + cells.as_vec3() / 2.0);
            for_cells_touched(&corners, 2, &mut |low, high| {
                for node in nodes_of(high - low + 1).map(|node| low + node) {
                    lattice.offer(node, nearest_point(&corners, node.as_vec3()));
                }
            });
        }
        lattice.spread();
        let is_free = reached_from_outside(&lattice);
        Self { cells, cell_size, extent: size / cell_size, values: values(&lattice, &is_free) }
    }

    /// What a picture's shape surrounds stays free, as the inside of an O does.
    pub(super) fn of_mask(mask: &Mask) -> Self {
        let cells = (mask.size + 2 * MARGIN as u32).extend(1);
        let (mut lattice, corner) =
            (Lattice::new((cells + 1).with_z(1)), (cells.truncate().as_vec2() - mask.extent) / 2.0);
        for middle in mask.cells().map(|cell| (corner + cell.as_vec2() + 0.5).extend(0.0)) {
            nodes_of(UVec3::new(2, 2, 1)).for_each(|node| lattice.offer(middle.as_uvec3() + node, middle));
        }
        lattice.spread();
        let is_free: Vec<_> = lattice.offsets().map(|(_, offset)| offset.length() > GROWTH).collect();
        Self { cells, cell_size: mask.cell_size, extent: mask.extent.extend(0.0), values: values(&lattice, &is_free) }
    }

    /// In cells, from a point that is `offset` cells from the middle. It matches `shaders/base/distance_field.wesl`.
    pub fn distance(&self, offset: Vec3) -> f32 {
        let place = offset + self.cells.as_vec3() / 2.0;
        let inside = place.clamp(Vec3::ZERO, self.cells.as_vec3());
        let cell = inside.as_uvec3().min(self.cells - 1);
        let share = inside - cell.as_vec3();
        let part = |corner: UVec3| {
            Vec3::select(corner.cmpeq(UVec3::ONE), share, 1.0 - share).element_product() * self.at(cell + corner)
        };
        let within: f32 = nodes_of(UVec3::splat(2)).map(part).sum();
        if place == inside { within } else { within.hypot(place.distance(inside)) }
    }

    /// The distance at a node, in cells.
    pub(super) fn at(&self, node: UVec3) -> f32 {
        f32::from(self.value(node)) * RANGE as f32 / f32::from(i16::MAX)
    }

    /// A texel for each cell, with the values at its eight corners. One load then gives a distance and a normal.
    pub fn texels(&self) -> impl Iterator<Item = [u32; 4]> {
        let corner = |index: usize| UVec3::from(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0));
        let corners: [UVec3; 8] = std::array::from_fn(corner);
        nodes_of(self.cells).map(move |cell| bytemuck::cast(corners.map(|corner| self.value(cell + corner))))
    }

    fn value(&self, node: UVec3) -> i16 {
        let layer = if self.cells.z == 1 { 0 } else { node.z };
        self.values[(node.x + (self.cells.x + 1) * (node.y + (self.cells.y + 1) * layer)) as usize]
    }
}

/// Refuses a mesh whose distance field would take minutes.
pub(super) fn check_work(mesh: &Mesh) -> Parsed<()> {
    let cell_size = lay_out(mesh.bounds().1).1;
    let touched = |&[first, second, third]: &[Vec3; 3]| {
        let [one, other] = [second, third].map(|corner| (corner - first) / cell_size);
        f64::from(one.cross(other).length() / 2.0 + one.length().max(other.length()))
    };
    let problem = "its triangles are too large for their number, and lie in hundreds of layers; simplify it";
    let work: f64 = mesh.triangles.iter().map(touched).sum();
    if work <= MOST_TOUCHED.into() { Ok(()) } else { Err(problem.to_owned()) }
}

/// The finest cells for a box of this size: how many, and how large.
fn lay_out(size: Vec3) -> (UVec3, f32) {
    let cells = |cell_size: f32| (size / cell_size + 2.0 * MARGIN).ceil();
    let mut cell_size = size.max_element() / MOST_CELLS_ACROSS;
    while cells(cell_size).element_product() > MOST_CELLS {
        cell_size *= 1.005;
    }
    (cells(cell_size).as_uvec3(), cell_size)
}

/// A surface between two nodes is within half a cell of one, so a flood can't cross it.
fn reached_from_outside(lattice: &Lattice) -> Vec<bool> {
    let is_clear: Vec<_> = lattice.offsets().map(|(_, offset)| offset.length() > GROWTH).collect();
    let (mut is_reached, mut due) = (vec![false; is_clear.len()], vec![0]);
    while let Some(index) = due.pop() {
        for other in lattice.around(index) {
            if is_clear[other] && !std::mem::replace(&mut is_reached[other], true) {
                due.push(other);
            }
        }
    }
    is_reached
}

/// Within the solid, each node has its depth below the solid's own skin, so that the way down the slope is the way out.
fn values(to_surface: &Lattice, is_free: &[bool]) -> Vec<i16> {
    let mut to_skin = Lattice::new(to_surface.size);
    for ((node, offset), _) in to_surface.offsets().zip(is_free).filter(|(_, is_free)| **is_free) {
        to_skin.offer(node, node.as_vec3() + offset - GROWTH * offset.normalize());
    }
    to_skin.spread();
    let value = |(((_, to_surface), (_, to_skin)), &is_free): (((_, Vec3), (_, Vec3)), &bool)| {
        let beyond = to_surface.length() - GROWTH;
        let distance = if is_free { beyond } else { beyond.min(-to_skin.length()) };
        (distance / RANGE as f32 * f32::from(i16::MAX)).round() as i16
    };
    to_surface.offsets().zip(to_skin.offsets()).zip(is_free).map(value).collect()
}

#[test]
fn a_cell_is_at_most_a_ninetieth_of_the_longest_side() {
    assert!(lay_out(Vec3::ONE).1 < 1.0 / 90.0);
    assert_eq!(lay_out(Vec3::new(500.0, 0.0, 100.0)), (UVec3::new(506, 6, 106), 1.0));
}
