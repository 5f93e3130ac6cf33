//! Moving towards neighbours.

use super::rule::{Force, Hook, Rule, Setup};
use crate::{
    scenario::{Unit, apply, choice, table, typical},
    wgsl::from_shader,
};

/// Move towards neighbours.
#[apply(table!)]
pub struct Cohesion {
    /// How hard boids steer towards their neighbours' centre.
    #[schemars(transform = typical(0.5, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// Add the mean offset, or its direction.
    #[serde(default)]
    pub mode: CohesionMode,
}

/// What cohesion adds.
#[apply(choice!)]
#[derive(Default)]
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
        let setup = Setup::default().varied("cohesion_weight", rule.weight, species.varying("cohesion"));
        Some(setup.variant("COHESION_MODE", rule.mode as u32))
    },
};
