//! The push of a mouse or a finger.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Falloff;
use crate::scenario::{
    Settable, Unit, Vector,
    rule::{Force, Hook, Rule, Setup},
    typical,
};

/// How the mouse or a finger pushes boids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Settable!)]
#[non_exhaustive]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Settable!)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
    hooks: &[Hook::Force],
    setup: |_, species| Some(Setup::default().varied("pointer_factor", 1.0, species.varying("pointer"))),
};
