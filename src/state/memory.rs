//! A boid's memory: the words that it carries from one step to the next, and that no table has a column for.
//!
//! | Name | Kept where | Holds |
//! |---|---|---|
//! | `beat`, `manner` | Some species has wings | What `shaders/base/wings.wesl` packs |
//! | `place`, `wait` | Some species perches | What `shaders/perch/plan.wesl` packs |
//! | `meals` | A rule reads them | The catches and worms of the last step |
//! | `taken.NAME` | A rule takes from that field | A float's bits |
//!
//! Each is 0 at the start.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{State, life::hash_of_id};
use crate::wgsl::from_shader;

pub(crate) const OF_WINGS: [&str; 2] = ["beat", "manner"];
pub(crate) const OF_PERCHING: [&str; 2] = ["place", "wait"];

const GOLDEN: u32 = from_shader!("base/wings", GOLDEN);
const POSTURE_STEPS: u32 = from_shader!("base/wings", POSTURE_STEPS);
const FACING_SHIFT: u32 = from_shader!("perch/plan", FACING_SHIFT);
const FACINGS: u32 = from_shader!("perch/plan", FACINGS);

/// How a boid holds itself, as `Wings` in `shaders/base/wings.wesl` has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    pub phase: f32,
    pub amplitude: f32,
    pub lean: f32,
    pub posture: f32,
    /// The level direction in which it sits, or will.
    pub facing: Vec3,
}

impl State {
    /// Of the boid at `index`.
    pub(crate) fn bearing(&self, index: usize) -> Bearing {
        let word = |name: &str| self.memory.get(name).and_then(|words| words.get(index)).copied().unwrap_or(0);
        let [beat, manner] = OF_WINGS.map(word);
        let signed = |first: u32| ((manner << (20 - first)).cast_signed() >> 20) as f32;
        let cycle = (beat >> 12).wrapping_add(hash_of_id(self.boids[index].id).wrapping_mul(GOLDEN) >> 12);
        let (sin, cos) = (TAU * ((word(OF_PERCHING[0]) >> FACING_SHIFT) % FACINGS) as f32 / FACINGS as f32).sin_cos();
        Bearing {
            phase: f32::from(cycle as u16) / 65_536.0,
            amplitude: 1.0 - (manner >> 24) as f32 / 255.0,
            lean: signed(0) / 2047.0,
            posture: signed(12) / POSTURE_STEPS as f32,
            facing: Vec3::new(cos, 0.0, sin),
        }
    }
}

impl Bearing {
    /// The way that its body points, as `forward_of` in `shaders/lit/pose.wesl` has it.
    pub fn forward(self, heading: Vec3) -> Vec3 {
        let [flare, fold] = [self.posture, self.posture - 1.0].map(|share| share.clamp(0.0, 1.0));
        heading.lerp(self.facing + (1.0 - fold) * Vec3::Y, flare).normalize_or(Vec3::X)
    }
}
