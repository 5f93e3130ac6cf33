//! Those of a run's metrics that need no scenario, for tracked animals in open space.

use super::{Flocks, Link, Space, order, tree::Tree};
use crate::state::Individual;

/// One species in one frame of a recording. The fields are as in [`Metrics`](crate::Metrics).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    pub fn of(individuals: &[Individual], link: Option<Link>) -> Self {
        let tree =
            (!individuals.is_empty()).then(|| Tree::new(individuals.iter().map(|one| one.position), Space::OPEN));
        Self {
            count: individuals.len() as u32,
            polarisation: order::polarisation(individuals),
            milling: order::milling(individuals),
            mean_speed: order::mean_speed(individuals),
            nearest_distance: tree.map_or(0.0, |tree| tree.mean_nearest_distance()),
            flocks: link.map(|link| Flocks::among(individuals, Space::OPEN, link)),
        }
    }
}
