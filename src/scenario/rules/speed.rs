//! Limits on speed. Every step applies them, so they are no rule that could be off.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenario::{Settable, Unit, typical};

/// Limits on speed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Settable!)]
#[non_exhaustive]
pub struct Speed {
    /// The lowest speed.
    #[serde(default)]
    #[schemars(range(min = 0), transform = typical(0.5, Unit::SPEED))]
    pub min: f64,
    /// The highest speed; left out, there is no limit.
    #[schemars(range(min = 0), transform = typical(1.3, Unit::SPEED))]
    pub max: Option<f64>,
}
