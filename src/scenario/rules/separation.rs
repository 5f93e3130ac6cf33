//! Keeping away from close neighbours.

use super::Falloff;
use super::rule::{Force, Hook, Rule, Setup};
use crate::{
    scenario::{Unit, apply, choice, table, typical},
    wgsl::{Flag, from_shader},
};

/// Keep away from close neighbours.
#[apply(table!)]
pub struct Separation {
    /// Neighbours closer than this push.
    #[schemars(range(min = 0), transform = typical(0.4, Unit::LENGTH))]
    pub radius: f64,
    /// How hard boids keep apart.
    #[schemars(transform = typical(5.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// How the push depends on distance.
    #[serde(default)]
    pub falloff: Falloff,
    /// Divide the sum of pushes by the number of neighbours.
    #[serde(default)]
    pub average: bool,
    /// Whom alignment and cohesion then leave out.
    #[serde(default)]
    pub excludes: Excludes,
}

/// Whom alignment and cohesion leave out.
#[apply(choice!)]
#[derive(Default)]
pub enum Excludes {
    /// Nobody.
    #[default]
    None = from_shader!("rules/separation", EXCLUDE_NONE),
    /// Those inside the separation radius.
    Pair = from_shader!("rules/separation", EXCLUDE_PAIR),
    /// Everyone, as soon as one is inside it.
    All = from_shader!("rules/separation", EXCLUDE_ALL),
}

pub(super) const RULE: Rule = Rule {
    name: "separation",
    force: Some(Force::new("separation", 0xf0483e)),
    hooks: &[Hook::Neighbours],
    setup: |_, species| {
        let rule = species.separation.as_ref()?;
        let setup = Setup::default()
            .number("separation_radius", rule.radius)
            .varied("separation_weight", rule.weight, species.varying("separation"))
            .flag(Flag::SEPARATION_AVERAGES, rule.average)
            .variant("SEPARATION_FALLOFF", rule.falloff as u32)
            .variant("EXCLUDES", rule.excludes as u32);
        Some(setup)
    },
};
