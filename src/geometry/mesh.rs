//! Bare triangles, as distance fields and masks are made from them.

use glam::Vec3;

use super::{Model, Parsed, bounds_of};

/// They need not be joined, closed or wound in any one way.
pub(super) struct Mesh {
    pub triangles: Vec<[Vec3; 3]>,
}

impl Mesh {
    pub fn of(model: &Model) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| model.vertices[index as usize].position);
        Self { triangles: model.triangles.iter().map(corners).collect() }
    }

    pub fn checked(self) -> Parsed<Self> {
        if self.triangles.is_empty() {
            return Err("it has no triangles".to_owned());
        }
        if !self.triangles.as_flattened().iter().all(|corner| corner.abs().cmple(Vec3::splat(1e12)).all()) {
            return Err("it has a coordinate that is not a number within ±1e12".to_owned());
        }
        if self.bounds().1.max_element() < 1e-12 {
            return Err("its triangles all lie at one point".to_owned());
        }
        Ok(self)
    }

    /// The centre and the size of its bounding box.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        bounds_of(self.triangles.as_flattened().iter().copied())
    }
}
