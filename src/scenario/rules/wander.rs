//! Changing course at random now and then.

use super::rule::{Hook, Rule, Setup};
use crate::scenario::{Unit, apply, table, typical};

/// Change course at random now and then. It needs `speed.max`.
#[apply(table!)]
pub struct Wander {
    /// The share of the velocity that a random one replaces.
    #[schemars(transform = typical(0.3, Unit::NONE))]
    pub weight: f64,
    /// The shortest and longest period, in steps. Each boid has its own.
    #[serde(default = "Wander::usual_periods")]
    #[schemars(inner(range(min = 1, max = 65_535)))]
    pub every: [u32; 2],
}

impl Wander {
    fn usual_periods() -> [u32; 2] {
        [100, 400]
    }
}

pub(super) const RULE: Rule = Rule {
    name: "wander",
    force: None,
    hooks: &[Hook::Velocity],
    setup: |_, species| {
        let Wander { weight, every: [shortest, longest] } = *species.wander.as_ref()?;
        let setup = Setup::default().varied("wander_weight", weight, species.varying("wander"));
        Some(setup.whole("shortest_period", shortest).whole("longest_period", longest))
    },
};
