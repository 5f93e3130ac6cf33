//! Engine work without the GIL, and its failures as exceptions.

use std::{
    cell::{Cell, RefCell},
    io,
    time::{Duration, Instant},
};

use murmuration::cli::scripting::{Cause, Failure, Watcher};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};

pyo3::import_exception!(murmuration._errors, ScenarioError);

/// How often long work takes the GIL, to report and to look for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Failure> + Send) -> PyResult<T> {
    py.detach(work).map_err(|Failure { cause, message }| match cause {
        Cause::Scenario(key) => ScenarioError::new_err((message, key)),
        Cause::Input => PyValueError::new_err(message),
        Cause::File(kind) => io::Error::new(kind, message).into(),
        Cause::Other => PyRuntimeError::new_err(message),
    })
}

/// Calls `report(done, total)` now and then. An exception from that, or from a signal's handler, stops the work.
pub fn watched<T: Send>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(Watcher<'_>) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let (done, raised) = stoppable(py, report, work)?;
    raised.map_or(Ok(done), Err)
}

/// As [`watched`], but work that was stopped gives what it has done, with the exception beside it.
pub fn stoppable<T: Send>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(Watcher<'_>) -> Result<T, Failure> + Send,
) -> PyResult<(T, Option<PyErr>)> {
    detached(py, || {
        let (last, raised) = (Cell::new(Instant::now()), RefCell::new(None));
        let watcher = |done: u64, total: u64| {
            if last.get().elapsed() > GLANCE && raised.borrow().is_none() {
                raised.replace(
                    Python::attach(|py| py.check_signals().and_then(|()| report.call1(py, (done, total)))).err(),
                );
                last.set(Instant::now());
            }
            raised.borrow().is_none()
        };
        let outcome = work(&watcher);
        match (outcome, raised.into_inner()) {
            (Err(_), Some(raised)) => Ok(Err(raised)),
            (outcome, raised) => outcome.map(|done| Ok((done, raised))),
        }
    })?
}
