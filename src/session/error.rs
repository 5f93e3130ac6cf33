//! Why some work failed, by what its caller can do about that.

use std::{fmt::Display, io};

use crate::{Error, GpuError, scenario::ScenarioError, state::StateError};

pub type Result<T, E = SessionError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The options contradict each other, or name something that can't be used.
    #[error("{0}")]
    Input(String),
    /// An input of this name can't be read.
    #[error("can't read {0}: {1}")]
    Unreadable(String, io::Error),
    /// An output can't be written.
    #[error("{1}")]
    Output(io::ErrorKind, String),
    #[error("interrupted")]
    Stopped,
    /// The GPU failed, or something else that the input is not to blame for.
    #[error("{0}")]
    Failed(String),
}

pub fn bad_input(problem: impl Display) -> SessionError {
    SessionError::Input(problem.to_string())
}

impl From<StateError> for SessionError {
    fn from(error: StateError) -> Self {
        bad_input(error)
    }
}

impl From<io::Error> for SessionError {
    fn from(error: io::Error) -> Self {
        Self::Output(error.kind(), error.to_string())
    }
}

impl From<GpuError> for SessionError {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::UnknownAdapter { .. } | GpuError::UnknownKernels(_) => bad_input(error),
            _ => Self::Failed(format!("{:#}", anyhow::Error::from(error))),
        }
    }
}

impl From<Error> for SessionError {
    fn from(error: Error) -> Self {
        match error {
            Error::Scenario(error) => error.into(),
            Error::Gpu(error) => error.into(),
            Error::State(_) | Error::TooMany { .. } => bad_input(error),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Films pass on the errors of several libraries as one type.
impl From<anyhow::Error> for SessionError {
    fn from(error: anyhow::Error) -> Self {
        let known = (error.downcast::<Self>())
            .or_else(|other| other.downcast::<Error>().map(Self::from))
            .or_else(|other| other.downcast::<GpuError>().map(Self::from))
            .or_else(|other| other.downcast::<ScenarioError>().map(Self::from));
        known.unwrap_or_else(|other| match other.chain().find_map(|cause| cause.downcast_ref::<io::Error>()) {
            Some(cause) => Self::Output(cause.kind(), format!("{other:#}")),
            None => Self::Failed(format!("{other:#}")),
        })
    }
}
