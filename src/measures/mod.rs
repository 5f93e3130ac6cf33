//! What is measured of a species. `list` names each measure once, for runs, sweeps, recordings and Python alike.
//!
//! `metrics` holds what a run's GPU sums up. The rest works in float64 on the CPU: `order` on how alike the
//! individuals move, `pairs` on how they lie two by two, and `flocks` on their groups and shapes. It serves recordings, finishes what a run's
//! census has found, and is what that is tested against.

mod correlation;
mod diameter;
mod flocks;
mod gauge;
mod linking;
mod list;
mod measure;
mod metrics;
mod moments;
mod order;
mod pairs;
mod recorded;
mod shape;
mod space;
mod tree;

pub use flocks::{Flocks, LinkDistance};
pub use metrics::{AttributeMetrics, Metrics};
pub use recorded::FrameMetrics;

pub(crate) use {
    correlation::{SampledBin, clear_zero},
    flocks::LargeFlock,
    gauge::{Gauge, Measured},
    measure::{Observation, OverTime, RunFigures, Tabulated},
    moments::Moments,
    order::nearest_distance,
    pairs::{Bins, Pairs},
};
