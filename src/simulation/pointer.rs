//! What a mouse or a finger does to the flock.

use glam::Vec3;

use super::{Simulation, records::Step};
use crate::scenario::{Falloff, Pointer};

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

    fn of(pointer: &Pointer, position: Vec3) -> Self {
        Self::new(position, pointer.radius as f32, pointer.weight as f32, pointer.falloff)
    }
}

impl Simulation {
    /// Moves the scenario's pointer, if it has one. `None` puts it back where the scenario says.
    pub fn set_pointer(&mut self, position: Option<Vec3>) {
        self.set_push(
            self.scenario.pointer.as_ref().zip(position).map(|(pointer, position)| Push::of(pointer, position)),
        );
    }

    /// Pushes in a way of your own, in place of the scenario's pointer. One that is not finite is ignored.
    pub fn set_push(&mut self, push: Option<Push>) {
        self.push = push.filter(|push| (push.position + push.axis + push.radius + push.weight).is_finite());
    }

    /// Makes a worm pop up in the next step. A place that is not finite is ignored.
    pub fn drop_worm(&mut self, position: Vec3) {
        self.worms.dropped.extend(position.is_finite().then_some(position));
    }

    /// A step's uniform with only the pointer filled in.
    pub(super) fn pointer_step(&self) -> Step {
        let resting = self
            .scenario
            .pointer
            .as_ref()
            .and_then(|pointer| Some(Push::of(pointer, pointer.position.as_ref()?.to_vec3())));
        self.push.or(resting).map_or_else(Step::default, |push| Step {
            pointer: push.position,
            pointer_axis: push.axis.normalize_or_zero(),
            pointer_radius: push.radius,
            pointer_weight: push.weight,
            pointer_falloff: push.falloff as u32,
            ..Step::default()
        })
    }
}
