//! Steering round obstacles.

use super::rule::{Hook, Rule, Setup};
use super::walls::SURROUNDINGS;
use crate::scenario::{apply, table};

/// Steer round obstacles. They are solid whatever these say.
#[apply(table!)]
#[serde(default)]
pub struct Avoid {
    /// A boid turns from an obstacle within this many steps' travel.
    #[schemars(range(min = 0))]
    pub lookahead: f64,
    /// How hard it turns.
    #[schemars(range(min = 0))]
    pub weight: f64,
}

impl Default for Avoid {
    fn default() -> Self {
        Self { lookahead: 20.0, weight: 1.0 }
    }
}

pub(super) const RULE: Rule = Rule {
    name: "avoid",
    force: Some(SURROUNDINGS),
    hooks: &[Hook::Force],
    setup: |scenario, species| {
        let Avoid { lookahead, weight } = species.avoid;
        let setup = Setup::default().number("avoid_lookahead", lookahead);
        (!scenario.obstacles.is_empty()).then(|| setup.varied("avoid_weight", weight, species.varying("avoid")))
    },
};
