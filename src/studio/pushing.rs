//! The push of a mouse or a finger that is over the picture.

use glam::{Vec2, Vec3};

use super::Studio;
use crate::{
    Push,
    scenario::{Falloff, Key, Setting},
};

/// Attraction reaches this much farther than a scare, and pulls this much more gently.
const ATTRACTION_SPREAD: f32 = 2.5;

impl Studio {
    /// The scenario's pointer, or one that suits its boids.
    pub fn push_at(&self, pixel: Vec2, attracts: bool) -> Push {
        let scenario = self.simulation().scenario();
        let species = scenario.largest_species();
        let typical = |key| Setting::find(&Key::of(key)).and_then(|own| own.typical(scenario, species)).unwrap_or(0.0);
        let (radius, weight, falloff) = match &scenario.pointer {
            Some(pointer) => (pointer.radius, pointer.weight, pointer.falloff),
            None => (typical("pointer.radius"), typical("pointer.weight"), Falloff::Spring),
        };
        let mut push = Push::new(self.projection().position_at(pixel), radius as f32, weight as f32, falloff);
        if attracts {
            (push.radius, push.weight) =
                (push.radius * ATTRACTION_SPREAD, -push.weight.abs() / (ATTRACTION_SPREAD * ATTRACTION_SPREAD));
        }
        Push { axis: self.line_of_sight(pixel), ..push }
    }

    /// Zero in 2D.
    pub fn line_of_sight(&self, pixel: Vec2) -> Vec3 {
        if self.simulation().scenario().dimensions() == 3 { self.projection().ray_through(pixel) } else { Vec3::ZERO }
    }
}
