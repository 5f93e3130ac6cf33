//! Those of a run's metrics that need no scenario, for tracked animals.

use super::{Flocks, Link, Space, order, tree::KdTree};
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
    /// If a link was given.
    pub flocks: Option<Flocks>,
}

impl FrameMetrics {
    /// One with no velocity counts for distances only.
    pub fn of(individuals: &[Individual], wrap: Wrap, link: Option<Link>) -> Self {
        let space = Space { periods: wrap.periods() };
        let tree = (individuals.len() > 1).then(|| KdTree::new(individuals.iter().map(|one| one.position), space));
        Self {
            count: individuals.len() as u32,
            polarisation: order::polarisation(individuals),
            milling: order::milling(individuals, wrap),
            mean_speed: order::mean_speed(individuals),
            nearest_distance: tree.map_or(f64::NAN, |tree| tree.mean_nearest_distance()),
            flocks: link.map(|link| Flocks::among(individuals, space, link)),
        }
    }
}
