//! An obstacle's geometry, as `shaders/base/solid.wesl` has it.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use crate::{
    geometry::DistanceField,
    scenario::{Angles, Obstacle, ObstacleShape, Scenario, Vector},
};

/// A boid is inside a distance field once it is this many cells deep, as in `shaders/step/obstacles.wesl`.
const DEPTH_OF_INSIDE: f32 = 0.375;

/// Every shape in one form: a segment or a box, grown by a radius, or a distance field within such a box.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub centre: Vec3,
    pub half_segment: Vec3,
    pub half_size: Vec3,
    /// Of a distance field, the size of a cell.
    pub radius: f32,
    pub distances: Option<(Arc<DistanceField>, Quat)>,
}

impl Scenario {
    /// Of each obstacle, in a valid scenario.
    pub(crate) fn solids(&self) -> Vec<Solid> {
        self.obstacles.iter().map(|obstacle| self.solid(obstacle)).collect()
    }

    pub(crate) fn has_distance_fields(&self) -> bool {
        self.files.iter().next().is_some() && self.obstacles.iter().any(|obstacle| obstacle.file.is_some())
    }

    pub(crate) fn solid(&self, obstacle: &Obstacle) -> Solid {
        let [centre, size, from, to] = [&obstacle.centre, &obstacle.size, &obstacle.from, &obstacle.to]
            .map(|vector| vector.as_ref().map(Vector::to_vec3));
        let Some(asset) = obstacle.file.as_deref().and_then(|name| self.files.get(name)) else {
            let [centre, size, from, to] = [centre, size, from, to].map(Option::unwrap_or_default);
            let (centre, half_segment) = (centre + from.midpoint(to), (to - from) / 2.0);
            let radius = obstacle.radius.unwrap_or(0.0) as f32;
            return Solid { centre, half_segment, half_size: size / 2.0, radius, distances: None };
        };
        let (distances, world) = (asset.distance_field(self.dimensions()), self.world.size.to_vec3());
        let cell_size = match obstacle.shape {
            ObstacleShape::Picture => (size.unwrap_or(world) / distances.extent).truncate().min_element(),
            _ => distances.cell_size * obstacle.scale.unwrap_or(1.0) as f32,
        };
        let rotation = obstacle.rotation.map_or(Quat::IDENTITY, Angles::to_quat);
        Solid {
            centre: centre.unwrap_or(world / 2.0),
            half_segment: Vec3::ZERO,
            half_size: Mat3::from_quat(rotation).abs() * (distances.extent / 2.0 + 1.0) * cell_size,
            radius: cell_size,
            distances: Some((distances.clone(), rotation)),
        }
    }
}

impl Solid {
    /// The distance from `point` to the shape; at most 0 inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.centre;
        if let Some((distances, rotation)) = &self.distances {
            return self.radius * (distances.distance(rotation.conjugate() * offset / self.radius) + DEPTH_OF_INSIDE);
        }
        let along = offset.dot(self.half_segment) / self.half_segment.length_squared().max(f32::MIN_POSITIVE);
        let offset = offset - self.half_segment * along.clamp(-1.0, 1.0);
        (offset.abs() - self.half_size).max(Vec3::ZERO).length() - self.radius
    }

    /// Half the size of the bounding box.
    pub fn half_extent(&self) -> Vec3 {
        self.half_segment.abs() + self.half_size + self.radius
    }
}
