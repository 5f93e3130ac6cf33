//! A random turn at each step.

use crate::scenario::rule::{Hook, Rule, Setup};

pub(super) const RULE: Rule = Rule {
    name: "noise",
    force: None,
    hooks: &[Hook::Heading],
    setup: |scenario, species| {
        (species.noise > 0.0 || scenario.has_keyed(species.index, "noise"))
            .then(|| Setup::default().number("half_noise", species.noise.to_radians() / 2.0))
    },
};
