//! Measures, trajectories, checkpoints and sweeps.

mod metrics;
