//! A constant acceleration.

use super::walls::SURROUNDINGS;
use crate::scenario::rule::{Hook, Rule, Setup};

pub(super) const RULE: Rule = Rule {
    name: "wind",
    force: Some(SURROUNDINGS),
    hooks: &[Hook::Force],
    setup: |scenario, _| Some(Setup::default().vector("wind", scenario.world.wind.as_ref()?.to_vec3())),
};
