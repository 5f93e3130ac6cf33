//! A flat shape as square cells that are in it or not: from a picture, or from a mesh as seen from the front.

use glam::{UVec2, Vec2, Vec3Swizzles};
use resvg::tiny_skia::Pixmap;

use super::{lattice::nodes_of, mesh::Mesh, triangle::for_cells_touched};

/// The cells along the longer side. With a distance field's margin they still take 10 bits.
pub(super) const SIDE: f32 = 1016.0;

/// Its rows go down, as a picture's do.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Mask {
    pub size: UVec2,
    /// In cells. It is what is fitted into a box, and may end within the last of them.
    pub extent: Vec2,
    /// In the units of its file.
    pub cell_size: f32,
    pub is_set: Vec<bool>,
}

impl Mask {
    /// With no cell set, for something of this width and height.
    pub fn blank(sides: Vec2) -> Self {
        let extent = sides / sides.max_element() * SIDE;
        let size = extent.ceil().as_uvec2().max(UVec2::ONE);
        let is_set = vec![false; size.element_product() as usize];
        Self { size, extent, cell_size: sides.max_element() / SIDE, is_set }
    }

    /// Upright, as seen along -z.
    pub fn from_front(mesh: &Mesh) -> Self {
        let (centre, size) = mesh.bounds();
        let mut mask = Self::blank(size.xy().max(Vec2::splat(1e-6 * size.max_element())));
        for triangle in &mesh.triangles {
            let flat = triangle
                .map(|corner| (corner - centre).xy() * Vec2::new(1.0, -1.0) / mask.cell_size + mask.extent / 2.0);
            for_cells_touched(&flat.map(|corner| corner.extend(0.0)), 1, &mut |low, _| mask.set(low.xy()));
        }
        mask
    }

    /// One beyond the edge counts as the last.
    fn set(&mut self, cell: UVec2) {
        let cell = cell.min(self.size - 1);
        self.is_set[(cell.y * self.size.x + cell.x) as usize] = true;
    }

    /// A transparent one, with a pixel for each cell.
    pub fn pixmap(&self) -> Pixmap {
        Pixmap::new(self.size.x, self.size.y).expect("a mask has from 1 to 1,016 cells a side")
    }

    /// Another of its size, with the cells that have more than half of full ink.
    pub fn inked(&self, ink: impl Iterator<Item = u8>) -> Self {
        Self { is_set: ink.map(|level| level > 127).collect(), ..*self }
    }

    pub fn has_cells(&self) -> bool {
        self.is_set.contains(&true)
    }

    /// Those that are set.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> {
        nodes_of(self.size.extend(1)).zip(&self.is_set).filter(|(_, is_set)| **is_set).map(|(cell, _)| cell.xy())
    }

    /// A small picture's edges are smoothed. Of a large one any pixel sets its cell, so that hairlines stay.
    pub fn resampled(ink: &[u8], size: UVec2) -> Self {
        let mut mask = Self::blank(size.as_vec2());
        let level =
            |pixel: UVec2| f32::from(ink[(pixel.y.min(size.y - 1) * size.x + pixel.x.min(size.x - 1)) as usize]);
        if mask.cell_size >= 1.0 {
            for pixel in nodes_of(size.extend(1)).map(Vec3Swizzles::xy).filter(|&pixel| level(pixel) > 127.0) {
                mask.set(((pixel.as_vec2() + 0.5) / mask.cell_size).as_uvec2());
            }
            return mask;
        }
        for (cell, is_set) in nodes_of(mask.size.extend(1)).zip(&mut mask.is_set) {
            let place = ((cell.xy().as_vec2() + 0.5) * mask.cell_size - 0.5).max(Vec2::ZERO);
            let (corner, share) = (place.as_uvec2(), place.fract());
            let row = |start: UVec2| level(start) + share.x * (level(start + UVec2::X) - level(start));
            *is_set = row(corner) + share.y * (row(corner + UVec2::Y) - row(corner)) > 127.0;
        }
        mask
    }
}
