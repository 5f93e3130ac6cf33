//! Engine work without the GIL, and its failures as exceptions.

use std::{
    cell::{Cell, RefCell},
    io,
    time::{Duration, Instant},
};

use murmuration::session::{Result, SessionError, Watcher};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};

pyo3::import_exception!(murmuration._errors, ScenarioError);

/// How often long work takes the GIL, to report and to look for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(exception)
}

pub fn exception(error: SessionError) -> PyErr {
    let message = error.to_string();
    match error {
        SessionError::Scenario(error) => ScenarioError::new_err((message, error.key.to_string())),
        SessionError::Input(_) => PyValueError::new_err(message),
        SessionError::Unreadable(_, error) => io::Error::new(error.kind(), message).into(),
        SessionError::Output(kind, _) => io::Error::new(kind, message).into(),
        SessionError::Stopped | SessionError::Failed(_) => PyRuntimeError::new_err(message),
    }
}

struct Reporter<'a> {
    report: &'a Py<PyAny>,
    last: Cell<Instant>,
    raised: RefCell<Option<PyErr>>,
}

impl Watcher for Reporter<'_> {
    fn goes_on(&self, done: u64, total: u64) -> bool {
        if self.last.get().elapsed() > GLANCE && self.raised.borrow().is_none() {
            let reported = Python::attach(|py| py.check_signals().and_then(|()| self.report.call1(py, (done, total))));
            self.raised.replace(reported.err());
            self.last.set(Instant::now());
        }
        self.raised.borrow().is_none()
    }
}

/// Calls `report(done, total)` now and then. An exception from that, or from a signal's handler, stops the work.
pub fn watched<T: Send>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(&dyn Watcher) -> Result<T> + Send,
) -> PyResult<T> {
    let (done, raised) = stoppable(py, report, work)?;
    raised.map_or(Ok(done), Err)
}

/// As [`watched`], but work that was stopped gives what it has done, with the exception beside it.
pub fn stoppable<T: Send>(
    py: Python<'_>,
    report: &Py<PyAny>,
    work: impl FnOnce(&dyn Watcher) -> Result<T> + Send,
) -> PyResult<(T, Option<PyErr>)> {
    detached(py, || {
        let reporter = Reporter { report, last: Cell::new(Instant::now()), raised: RefCell::new(None) };
        match (work(&reporter), reporter.raised.into_inner()) {
            (Err(_), Some(raised)) => Ok(Err(raised)),
            (outcome, raised) => outcome.map(|done| Ok((done, raised))),
        }
    })?
}
