//! The push of a mouse or a finger.

use super::Falloff;
use super::rule::{Force, Hook, Rule, Setup};
use crate::scenario::{Unit, Vector, apply, choice, table, typical};

/// How the mouse or a finger pushes boids.
#[apply(table!)]
pub struct Pointer {
    /// How far the pointer reaches.
    #[schemars(range(min = 0), transform = typical(4.0, Unit::LENGTH))]
    pub radius: f64,
    /// The strength of its push; negative attracts.
    #[schemars(transform = typical(2.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// How the push depends on distance.
    #[serde(default)]
    pub falloff: Falloff,
    /// Where it is when no mouse or finger drives it; left out, nowhere.
    pub position: Option<Vector>,
    /// When the mouse drives it.
    #[serde(default)]
    pub acts: PointerActs,
}

/// When the mouse drives the pointer.
#[apply(choice!)]
#[derive(Default)]
pub enum PointerActs {
    /// Whenever it is over the world.
    #[default]
    Hover,
    /// While its button is down.
    Press,
}

/// It is always on, and its numbers come with each step, since a program may push where the scenario has no pointer.
pub(super) const RULE: Rule = Rule {
    name: "pointer",
    force: Some(Force::new("pointer", 0xd9b80f)),
    hooks: &[Hook::Push],
    setup: |_, species| Some(Setup::default().varied("pointer_factor", 1.0, species.varying("pointer"))),
};
