//! A soft push away from the edges.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenario::{
    Fields, Unit,
    rule::{Force, Hook, Rule, Setup},
    typical,
};

/// A soft push away from the edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Fields!)]
#[non_exhaustive]
pub struct Walls {
    /// How far from an edge the push starts.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::LENGTH))]
    pub margin: f64,
    /// The push for each unit of depth in the margin.
    #[schemars(transform = typical(2.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
}

pub(super) const SURROUNDINGS: Force = Force::new("walls, wind", 0x9aa3ad);

pub(super) const RULE: Rule = Rule {
    name: "walls",
    force: Some(SURROUNDINGS),
    hooks: &[Hook::Force],
    setup: |scenario, species| {
        let walls = scenario.world.walls.as_ref()?;
        Some(Setup::default().number("wall_margin", walls.margin).varied(
            "wall_weight",
            walls.weight,
            species.varying("walls"),
        ))
    },
};
