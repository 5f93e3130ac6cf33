//! A hunter that catches one at a time chooses its nearest prey. `capture` then gives each prey to one of its hunters.

use super::rule::{Hook, Rule, Setup};
use crate::scenario::members;

pub(super) const RULE: Rule = Rule {
    name: "aim",
    force: None,
    hooks: &[Hook::FirstSearch("aim_at_prey")],
    setup: |scenario, species| {
        let catch = species.catch.as_ref().filter(|catch| catch.one_at_a_time && !catch.prey.is_empty())?;
        let prey = members(scenario.species_mask(&catch.prey)).map(|prey| (prey, catch.radius));
        Some(Setup::default().seeking(prey).number("reach", catch.radius))
    },
};
