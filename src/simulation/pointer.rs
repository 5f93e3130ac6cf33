//! What a mouse or a finger does to the flock.

use glam::Vec3;

use super::shared::Step;
use crate::scenario::{Falloff, Pointer, Scenario};

/// A push on every boid near a point or a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// Where it comes from.
    pub position: Vec3,
    /// Zero for a point. Otherwise it comes from the whole line in this direction, as a mouse does in 3D.
    pub axis: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// Its strength; negative attracts.
    pub weight: f32,
    /// How it depends on distance.
    pub falloff: Falloff,
}

impl Push {
    /// A push from a point.
    pub fn new(position: Vec3, radius: f32, weight: f32, falloff: Falloff) -> Self {
        Self { position, axis: Vec3::ZERO, radius, weight, falloff }
    }

    pub(super) fn of(pointer: &Pointer, position: Vec3) -> Self {
        Self::new(position, pointer.radius as f32, pointer.weight as f32, pointer.falloff)
    }
}

/// A step's uniform with only the pointer filled in: `push`, or without one the scenario's pointer where it rests.
pub(super) fn pointer_step(push: Option<Push>, scenario: &Scenario) -> Step {
    let resting = || {
        let pointer = scenario.pointer.as_ref()?;
        Some(Push::of(pointer, pointer.position.as_ref()?.to_vec3()))
    };
    push.or_else(resting).map_or_else(Step::default, |push| Step {
        pointer: push.position,
        pointer_axis: push.axis.normalize_or_zero(),
        pointer_radius: push.radius,
        pointer_weight: push.weight,
        pointer_falloff: push.falloff as u32,
        ..Step::default()
    })
}
