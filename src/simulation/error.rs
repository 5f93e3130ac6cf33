//! Why a simulation can't start or go on.

use crate::{gpu::GpuError, scenario::ScenarioError};

/// Why a simulation can't start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scenario is not valid.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The state doesn't fit the scenario, or float32.
    #[error("{0}")]
    State(String),
    /// More was asked for than the adapter holds. Nothing was allocated or changed.
    #[error("{wanted} {what} are more than this adapter holds; its maximum is {max}")]
    #[non_exhaustive]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// How many were asked for.
        wanted: u64,
        /// How many would fit.
        max: u64,
    },
    /// A boid has so many candidates that a rule of one's own could hang the GPU. The flock is as it was at `step`.
    #[error(
        "{rule}: at step {step} a boid has over {most} candidates, for which `see` would take so long that the GPU \
         could hang. Set neighbour_budget from 1 to {} to sample them, or lower vision.radius",
        most / 2
    )]
    #[non_exhaustive]
    TooCrowded {
        /// The rule's key.
        rule: String,
        /// How many steps were taken.
        step: u64,
        /// The most candidates that it allows.
        most: u32,
    },
    /// The GPU failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

pub(crate) fn require_at_most(what: &'static str, wanted: u64, max: u64) -> Result<(), Error> {
    if wanted <= max { Ok(()) } else { Err(Error::TooMany { what, wanted, max }) }
}
