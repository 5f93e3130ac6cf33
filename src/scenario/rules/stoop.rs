//! Hunting as a falcon does, from above.

use super::rule::{Force, Hook, Rule, Setup};
use crate::scenario::{Unit, apply, positive, table, typical};

/// In 3D, climb above the neighbours, dive through them, and climb again. A hunter names its prey in `flocks_with`.
#[apply(table!)]
pub struct Stoop {
    /// About how far above them the dive begins.
    #[schemars(transform = positive, transform = typical(3.0, Unit::LENGTH))]
    pub height: f64,
    /// The speed that it dives for.
    #[schemars(transform = positive, transform = typical(2.0, Unit::SPEED))]
    pub speed: f64,
    /// How hard it steers.
    #[schemars(range(min = 0), transform = typical(1.0, Unit::ACCELERATION))]
    pub weight: f64,
}

pub(super) const RULE: Rule = Rule {
    name: "stoop",
    force: Some(Force::new("stoop", 0xe0607e)),
    hooks: &[Hook::Neighbours],
    setup: |_, species| {
        let Stoop { height, speed, weight } = *species.stoop.as_ref()?;
        Some(
            Setup::default().number("stoop_height", height).number("stoop_speed", speed).number("stoop_weight", weight),
        )
    },
};
