//! How a push depends on distance.

use macro_rules_attribute::derive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{scenario::Settable, wgsl::from_shader};

/// How a push of radius r depends on the distance d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Settable!)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Falloff {
    /// d
    #[default]
    Linear = from_shader!("step/push", LINEAR),
    /// 1 / d
    Inverse = from_shader!("step/push", INVERSE),
    /// r - d
    Spring = from_shader!("step/push", SPRING),
    /// exp(1 - 2d / r)
    Exponential = from_shader!("step/push", EXPONENTIAL),
}
