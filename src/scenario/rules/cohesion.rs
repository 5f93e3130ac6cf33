//! Moving towards neighbours.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    scenario::{
        Settable, Unit,
        rule::{Force, Hook, Rule, Setup},
        typical,
    },
    wgsl::from_shader,
};

/// Move towards neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Settable!)]
#[non_exhaustive]
pub struct Cohesion {
    /// How hard boids steer towards their neighbours' centre.
    #[schemars(transform = typical(0.5, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// Add the mean offset, or its direction.
    #[serde(default)]
    pub mode: CohesionMode,
}

/// What cohesion adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Settable!)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CohesionMode {
    /// The mean offset to the neighbours.
    #[default]
    Mean = from_shader!("rules/cohesion", MEAN),
    /// The direction of that mean.
    Unit = from_shader!("rules/cohesion", UNIT),
}

pub(super) const RULE: Rule = Rule {
    name: "cohesion",
    force: Some(Force::new("cohesion", 0x3d8bff)),
    hooks: &[Hook::Neighbours],
    setup: |_, species| {
        let rule = species.cohesion.as_ref()?;
        Some(
            Setup::default()
                .varied("cohesion_weight", rule.weight, species.varying("cohesion"))
                .variant("COHESION_MODE", rule.mode as u32),
        )
    },
};
