//! What is measured of a flock, and what that says of the run.

mod attributes;
mod baseline;
mod histogram;
mod laps;
mod locate;
mod meter;
mod metrics;
mod observe;
#[cfg(not(target_arch = "wasm32"))]
mod spacing;
mod warnings;

pub(super) use baseline::misplaced;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use observe::counted;
pub(crate) use observe::{Observed, Sighting};
#[cfg(not(target_arch = "wasm32"))]
pub use spacing::Spacing;
pub(super) use {
    baseline::Baseline,
    histogram::histogram_shaders,
    locate::locating_shader,
    metrics::{Depth, read_measures, shaders},
};
pub(crate) use {histogram::Histogram, laps::Laps, meter::Meter, warnings::Evidence};
