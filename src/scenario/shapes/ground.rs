//! A terrain, under which no boid starts.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    scenario::{Scenario, Solid},
    wgsl::from_shader,
};

/// A terrain may stop short of each side of the world by this share of it.
const SLACK: f32 = 0.03;
/// One that lies wholly above this share of the world's height is a ceiling.
const HIGHEST: f32 = 0.75;
const STRIDES: u32 = from_shader!("step/ground", STRIDES);

impl Scenario {
    /// The place of the first mesh that spans a 3D world from side to side, and its solid.
    pub(crate) fn ground(&self) -> Option<(usize, Solid)> {
        let size = self.world.size.to_vec3();
        let spans = |(_, solid): &(usize, Solid)| {
            let (low, high) = ((solid.centre - solid.half_size) / size, (solid.centre + solid.half_size) / size);
            low.xz().max_element() < SLACK && high.xz().min_element() > 1.0 - SLACK && low.y < HIGHEST
        };
        let meshes = self.obstacles.iter().enumerate().filter(|(_, own)| own.file.is_some() && self.dimensions() == 3);
        meshes.map(|(place, obstacle)| (place, self.solid(obstacle))).find(spans)
    }
}

impl Solid {
    /// Whether it lies above `point` and not below it. So a cave, which has a floor too, is not underground. A point that
    /// touches it could be on either side, and counts as buried.
    pub(crate) fn buries(&self, point: Vec3) -> bool {
        let meets = |direction: f32| {
            let mut place = point;
            for _ in 0..STRIDES {
                let distance = self.distance(place);
                if distance <= self.radius / 2.0 || direction * (place.y - self.centre.y) > self.half_size.y {
                    return distance <= self.radius / 2.0;
                }
                place.y += direction * distance.max(self.radius);
            }
            false
        };
        self.distance(point) <= self.radius / 2.0 || (meets(1.0) && !meets(-1.0))
    }
}
