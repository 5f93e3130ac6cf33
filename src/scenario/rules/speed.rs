//! Limits on speed. Every step applies them, so they are no rule that could be off.

use crate::scenario::{Unit, apply, table, typical};

/// Limits on speed.
#[apply(table!)]
#[derive(Default)]
pub struct Speed {
    /// The lowest speed.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.5, Unit::SPEED))]
    pub min: f64,
    /// The highest speed; left out, there is no limit.
    #[schemars(range(min = 0), transform = typical(1.3, Unit::SPEED))]
    pub max: Option<f64>,
}
