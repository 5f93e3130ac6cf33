//! Tending to a preferred speed.

use super::rule::{Force, Hook, Rule, Setup};
use crate::scenario::{Unit, apply, table, typical};

/// Tend to a preferred speed.
#[apply(table!)]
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
        let setup = Setup::default().varied("cruise_speed", rule.speed, species.varying("speed"));
        Some(setup.varied("cruise_weight", rule.weight, species.varying("cruise")))
    },
};
