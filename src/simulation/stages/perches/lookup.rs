//! Finds the places near a point, by the hash table that `shaders/perch/places.wesl` reads too.

use glam::{IVec3, UVec3, Vec3};

/// Points by the cubes that they lie in. They count from 1.
pub(super) struct Lookup {
    /// Half a cube's side.
    pub reach: f32,
    /// The last point that was added to each list, or 0.
    pub heads: Vec<u32>,
    /// For each point, the one before it in its list.
    pub links: Vec<u32>,
    points: Vec<Vec3>,
}

impl Lookup {
    /// For up to about `points`.
    pub fn new(reach: f32, points: usize) -> Self {
        Self { reach, heads: vec![0; points | 1], links: vec![0], points: vec![Vec3::ZERO] }
    }

    pub fn add(&mut self, point: Vec3) {
        let list = self.list_of((point / (2.0 * self.reach)).floor().as_ivec3());
        self.links.push(std::mem::replace(&mut self.heads[list], self.points.len() as u32));
        self.points.push(point);
    }

    /// Whether any lies within its reach of `point`.
    pub fn has_any_near(&self, point: Vec3) -> bool {
        let low = (point / (2.0 * self.reach) - 0.5).floor().as_ivec3();
        (0..8).any(|corner| {
            let first = self.heads[self.list_of(low.wrapping_add(IVec3::new(corner, corner >> 1, corner >> 2) & 1))];
            std::iter::successors(Some(first), |&index| Some(self.links[index as usize]))
                .take_while(|&index| index != 0)
                .any(|index| self.points[index as usize].distance_squared(point) < self.reach * self.reach)
        })
    }

    fn list_of(&self, cube: IVec3) -> usize {
        let terms = cube.as_uvec3().wrapping_mul(UVec3::new(73_856_093, 19_349_663, 83_492_791));
        terms.x.wrapping_add(terms.y).wrapping_add(terms.z) as usize % self.heads.len()
    }
}
