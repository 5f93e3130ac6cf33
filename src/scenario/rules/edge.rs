//! Stronger cohesion for a bird whose neighbours all lie to one side.

use super::cohesion;
use crate::scenario::rule::{Hook, Rule, Setup};

pub(super) const RULE: Rule = Rule {
    name: "edge",
    force: cohesion::RULE.force,
    hooks: &[Hook::Neighbours],
    setup: |_, species| {
        Some(Setup::default().varied("edge_weight", species.flight.as_ref()?.edge?, species.varying("cohesion")))
    },
};
