//! Those of a run's metrics that need no scenario, for tracked animals.

use super::{Flocks, LinkDistance, order};
use crate::state::{Individual, Wrap};

/// One species in one frame of a recording. The fields are as in [`Metrics`](crate::Metrics), and NaN is no value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named by the table")]
pub struct FrameMetrics {
    pub count: u32,
    pub polarisation: f64,
    pub milling: f64,
    pub mean_speed: f64,
    pub nearest_distance: f64,
    /// If a link distance was given.
    pub flocks: Option<Flocks>,
}

impl FrameMetrics {
    /// One with no velocity counts for distances only.
    pub fn of(individuals: &[Individual], wrap: Wrap, link_distance: Option<LinkDistance>) -> Self {
        Self {
            count: individuals.len() as u32,
            polarisation: order::polarisation(individuals),
            milling: order::milling(individuals, wrap),
            mean_speed: order::mean_speed(individuals),
            nearest_distance: order::nearest_distance(individuals, wrap),
            flocks: link_distance.map(|link_distance| Flocks::among(individuals, wrap, link_distance)),
        }
    }
}
