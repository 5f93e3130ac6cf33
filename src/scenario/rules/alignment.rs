//! Flying the way that neighbours fly.

use super::rule::{Force, Hook, Rule, Setup};
use crate::{
    scenario::{Unit, apply, choice, table, typical},
    wgsl::from_shader,
};

/// Fly the way that neighbours fly.
#[apply(table!)]
pub struct Alignment {
    /// How hard boids follow their neighbours' heading.
    #[schemars(transform = typical(1.0, Unit::PER_TIME))]
    pub weight: f64,
    /// Add the mean velocity less one's own, the mean itself, or its direction.
    #[serde(default)]
    pub mode: AlignmentMode,
}

/// What alignment adds.
#[apply(choice!)]
#[derive(Default)]
pub enum AlignmentMode {
    /// The neighbours' mean velocity less the boid's own.
    #[default]
    Match = from_shader!("rules/alignment", MATCH),
    /// Their mean velocity.
    Mean = from_shader!("rules/alignment", MEAN),
    /// The direction of their mean velocity.
    Unit = from_shader!("rules/alignment", UNIT),
}

pub(super) const RULE: Rule = Rule {
    name: "alignment",
    force: Some(Force::new("alignment", 0x2fbf5b)),
    hooks: &[Hook::Neighbours],
    setup: |_, species| {
        let rule = species.alignment.as_ref()?;
        let setup = Setup::default().varied("alignment_weight", rule.weight, species.varying("alignment"));
        Some(setup.variant("ALIGNMENT_MODE", rule.mode as u32))
    },
};
