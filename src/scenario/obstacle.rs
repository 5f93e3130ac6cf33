//! Solid shapes.

use glam::Vec3;
use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, Unit, Vector, positive, typical};

/// A solid shape that boids steer round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Fields!)]
#[non_exhaustive]
pub struct Obstacle {
    /// The kind of shape.
    pub shape: ObstacleShape,
    /// The middle of a ball or a box.
    pub centre: Option<Vector>,
    /// The radius of a ball or a capsule.
    #[schemars(transform = positive, transform = typical(1.0, Unit::LENGTH))]
    pub radius: Option<f64>,
    /// A box's size along each axis.
    #[schemars(transform = typical(2.0, Unit::LENGTH))]
    pub size: Option<Vector>,
    /// One end of a capsule.
    pub from: Option<Vector>,
    /// Its other end.
    pub to: Option<Vector>,
}

/// The kinds of obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Fields!)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ObstacleShape {
    /// Takes `centre` and `radius`.
    Ball,
    /// Takes `centre` and `size`.
    Box,
    /// Takes `from`, `to` and `radius`.
    Capsule,
}

impl Obstacle {
    /// Everything within `radius` of the segment between two points.
    #[cfg(viewer)]
    pub(crate) fn capsule(from: Vector, to: Vector, radius: f64) -> Self {
        let shape = ObstacleShape::Capsule;
        Self { shape, centre: None, radius: Some(radius), size: None, from: Some(from), to: Some(to) }
    }

    pub(crate) fn solid(&self) -> Solid {
        let [centre, size, from, to] = [&self.centre, &self.size, &self.from, &self.to]
            .map(|vector| vector.as_ref().map_or(Vec3::ZERO, Vector::to_vec3));
        Solid {
            centre: centre + from.midpoint(to),
            half_segment: (to - from) / 2.0,
            half_size: size / 2.0,
            radius: self.radius.unwrap_or(0.0) as f32,
        }
    }
}

/// Every shape in one form: a segment or a box, grown by a radius.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub centre: Vec3,
    pub half_segment: Vec3,
    pub half_size: Vec3,
    pub radius: f32,
}

impl Solid {
    /// The distance from `point` to the shape; at most 0 inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.centre;
        let along = offset.dot(self.half_segment) / self.half_segment.length_squared().max(f32::MIN_POSITIVE);
        let offset = offset - self.half_segment * along.clamp(-1.0, 1.0);
        (offset.abs() - self.half_size).max(Vec3::ZERO).length() - self.radius
    }

    /// Half the size of the bounding box.
    pub fn half_extent(&self) -> Vec3 {
        self.half_segment.abs() + self.half_size + self.radius
    }
}
