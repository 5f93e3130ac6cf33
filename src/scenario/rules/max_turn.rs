//! A limit on how fast a boid turns.

use super::rule::{Hook, Rule, Setup};
use crate::scenario::Key;

pub(super) const RULE: Rule = Rule {
    name: "max_turn",
    force: None,
    hooks: &[Hook::Heading],
    setup: |scenario, species| {
        let degrees = (species.max_turn? * scenario.dt).min(180.0);
        let may_change = scenario.has_keyed(species.index, "max_turn") || scenario.is_keyed(&Key::of("dt"));
        let (sine, cosine) = degrees.to_radians().sin_cos();
        (degrees < 180.0 || may_change)
            .then(|| Setup::default().number("cos_max_turn", cosine).number("sin_max_turn", sine))
    },
};
