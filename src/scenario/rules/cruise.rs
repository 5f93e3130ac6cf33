//! Tending to a preferred speed.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenario::{
    Settable, Unit,
    rule::{Force, Hook, Rule, Setup},
    typical,
};

/// Tend to a preferred speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Settable!)]
#[non_exhaustive]
pub struct Cruise {
    /// The preferred speed.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::SPEED))]
    pub speed: f64,
    /// How quickly boids return to it.
    #[schemars(transform = typical(1.0, Unit::PER_TIME))]
    pub weight: f64,
}

pub(super) const PACE: Force = Force::new("cruise, drag", 0x1fc2c9);

pub(super) const RULE: Rule = Rule {
    name: "cruise",
    force: Some(PACE),
    hooks: &[Hook::Force],
    setup: |_, species| {
        let rule = species.cruise.as_ref()?;
        Some(Setup::default().varied("cruise_speed", rule.speed, species.varying("speed")).varied(
            "cruise_weight",
            rule.weight,
            species.varying("cruise"),
        ))
    },
};
