//! How a push depends on distance.

use crate::{
    scenario::{apply, choice},
    wgsl::from_shader,
};

/// How a push of radius r depends on the distance d.
#[apply(choice!)]
#[derive(Default)]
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
