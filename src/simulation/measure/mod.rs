//! What is measured of a flock, and what that says of the run.

mod attributes;
mod baseline;
mod laps;
mod locate;
mod metrics;
#[cfg(not(target_arch = "wasm32"))]
mod observe;
mod warnings;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use observe::Observed;
#[cfg(not(target_arch = "wasm32"))]
pub use observe::Spacing;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use observe::counted;
pub(super) use {
    baseline::Baseline,
    locate::locating_shader,
    metrics::{Depth, read_measures, shaders},
};
pub(crate) use {laps::Laps, warnings::Evidence};
