//! What is measured of a flock, and what that says of the run.

mod attributes;
mod baseline;
mod exact;
mod laps;
mod locate;
mod metrics;
#[cfg(not(target_arch = "wasm32"))]
mod observe;
#[cfg(not(target_arch = "wasm32"))]
mod spacing;
#[cfg(not(target_arch = "wasm32"))]
mod summary;
mod warnings;

pub use crate::measures::{AttributeMetrics, Metrics};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    spacing::Spacing,
    summary::{Sampling, Summary},
};

pub(super) use baseline::Baseline;
pub(crate) use laps::Laps;
pub(super) use metrics::{Depth, read_measures};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use observe::Observed;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use spacing::probe_of;
pub(crate) use warnings::Evidence;
pub(super) use {locate::locating_shader, metrics::shaders};
