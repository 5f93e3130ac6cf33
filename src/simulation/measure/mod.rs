//! What is measured of a flock, and what that says of the run.

mod attributes;
mod baseline;
mod histogram;
mod laps;
mod locate;
mod metrics;
#[cfg(not(target_arch = "wasm32"))]
mod observe;
mod warnings;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use baseline::misplaced;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use observe::Observed;
#[cfg(not(target_arch = "wasm32"))]
pub use observe::Spacing;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use observe::counted;
pub(super) use {
    baseline::Baseline,
    histogram::histogram_shaders,
    locate::locating_shader,
    metrics::{Depth, read_measures, shaders},
};
pub(crate) use {histogram::Histogram, laps::Laps, warnings::Evidence};
