//! A pull towards the middle of the world.

use super::walls::SURROUNDINGS;
use crate::scenario::rule::{Hook, Rule, Setup};

pub(super) const RULE: Rule = Rule {
    name: "centre_pull",
    force: Some(SURROUNDINGS),
    hooks: &[Hook::Force],
    setup: |scenario, _| Some(Setup::default().number("centre_pull", scenario.world.centre_pull)),
};
