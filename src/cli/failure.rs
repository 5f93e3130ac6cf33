//! Exit statuses: 2 for a wrong call or bad input, and 1 for anything else.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use crate::{Error, GpuError, scenario::ScenarioError, state::StateError};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadInput(String);

pub(super) fn bad_input(problem: impl Display) -> anyhow::Error {
    BadInput(problem.to_string()).into()
}

pub(super) fn unreadable(name: &str, error: &io::Error) -> anyhow::Error {
    bad_input(format!("can't read {name}: {error}"))
}

pub(super) fn report(error: &anyhow::Error) -> ExitCode {
    // With standard error closed, the status is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.chain().any(is_bad_input) { 2 } else { 1 })
}

fn is_bad_input(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause.is::<BadInput>()
        || cause.is::<ScenarioError>()
        || cause.is::<StateError>()
        || matches!(cause.downcast_ref(), Some(Error::Scenario(_) | Error::State(_) | Error::TooMany { .. }))
        || matches!(cause.downcast_ref(), Some(GpuError::UnknownAdapter { .. } | GpuError::UnknownKernels(_)))
}
