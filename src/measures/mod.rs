//! Flocks and their shapes, measured in float64 on the CPU. Runs, sweeps, recordings and Python all come here.

mod correlation;
mod diameter;
mod flocks;
mod linking;
mod order;
mod recorded;
mod shape;
mod space;
mod tree;

pub use flocks::{Flocks, Link};
pub use recorded::FrameMetrics;

pub(crate) use space::Space;
