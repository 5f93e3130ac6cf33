//! A soft push away from the edges.

use crate::scenario::rule::{Force, Hook, Rule, Setup};

pub(super) const SURROUNDINGS: Force = Force::new("walls, wind", 0x9aa3ad);

pub(super) const RULE: Rule = Rule {
    name: "walls",
    force: Some(SURROUNDINGS),
    hooks: &[Hook::Force],
    setup: |scenario, species| {
        let walls = scenario.world.walls.as_ref()?;
        let setup = Setup::default().number("wall_margin", walls.margin);
        Some(setup.varied("wall_weight", walls.weight, species.varying("walls")))
    },
};
