//! Slowing in proportion to speed.

use super::cruise::PACE;
use crate::scenario::rule::{Hook, Rule, Setup};

pub(super) const RULE: Rule = Rule {
    name: "drag",
    force: Some(PACE),
    hooks: &[Hook::Force],
    setup: |_, species| Some(Setup::default().number("drag", species.drag)),
};
