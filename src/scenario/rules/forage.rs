//! Going for worms.

use super::rule::{Force, Hook, Rule, Setup};
use crate::scenario::{Unit, apply, table, typical};

/// Go for worms that pop up nearby.
#[apply(table!)]
pub struct Forage {
    /// A boid notices a worm that pops up this near.
    #[schemars(range(min = 0), transform = typical(3.0, Unit::LENGTH))]
    pub radius: f64,
    /// How hard it steers towards the worm.
    #[schemars(transform = typical(1.0, Unit::PER_TIME_SQUARED))]
    pub weight: f64,
    /// It eats the worm from this near.
    #[schemars(range(min = 0), transform = typical(0.15, Unit::LENGTH))]
    pub eat_radius: f64,
}

pub(super) const RULE: Rule = Rule {
    name: "forage",
    force: Some(Force::new("forage", 0xff7fb8)),
    hooks: &[Hook::NewWorms, Hook::Force, Hook::AfterMove],
    setup: |_, species| {
        let rule = species.forage.as_ref()?;
        let setup = Setup::default()
            .number("forage_radius", rule.radius)
            .varied("forage_weight", rule.weight, species.varying("forage"))
            .number("eat_radius", rule.eat_radius);
        Some(setup)
    },
};
