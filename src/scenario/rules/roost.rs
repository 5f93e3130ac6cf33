//! Staying over a place, and at its height.

use super::rule::{Force, Hook, Rule, Setup};
use crate::scenario::{Unit, Vector, apply, positive, table, typical};

/// Stay over a place, and at its height.
#[apply(table!)]
pub struct Roost {
    /// The place, at the height that birds keep to; left out, the world's centre.
    pub centre: Option<Vector>,
    /// Birds turn back once they are this far to the side of it.
    #[schemars(transform = positive, transform = typical(10.0, Unit::LENGTH))]
    pub radius: f64,
    /// How hard a bird turns when it heads straight away.
    #[schemars(transform = typical(0.3, Unit::ACCELERATION))]
    pub weight: f64,
    /// In 3D, the stiffness of a critically damped spring to its height. This is what flattens a flock.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.02, Unit::PER_TIME_SQUARED))]
    pub level: f64,
}

pub(super) const RULE: Rule = Rule {
    name: "roost",
    force: Some(Force::new("roost", 0xd9a05b)),
    hooks: &[Hook::Force],
    setup: |scenario, species| {
        let rule = species.flight.as_ref()?.roost.as_ref()?;
        let setup = Setup::default()
            .vector("roost_centre", scenario.world.or_middle(&rule.centre))
            .number("roost_radius", rule.radius)
            .number("roost_weight", rule.weight)
            .number("roost_level", rule.level);
        Some(setup)
    },
};
