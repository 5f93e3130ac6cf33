//! The engine's side of `murmuration.Simulation`. Arrays cross as their bytes.

use std::{
    mem::ManuallyDrop,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use murmuration::cli::scripting::{self, Failure, Value};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{
    calls::{detached, watched},
    values::{arguments, to_python},
};

#[pyclass(frozen)]
pub struct Session(Option<Mutex<scripting::Session>>);

impl Drop for Session {
    fn drop(&mut self) {
        // In a forked child, freeing the buffers would wait for threads that only the parent has.
        if scripting::Session::check_process().is_err() {
            let _ = ManuallyDrop::new(self.0.take());
        }
    }
}

impl Session {
    /// Only without the GIL, which the thread that has the lock may be waiting for.
    fn lock(&self) -> Result<MutexGuard<'_, scripting::Session>, Failure> {
        scripting::Session::check_process()?;
        Ok(self.0.as_ref().expect("only dropping takes it").lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut scripting::Session) -> Result<T, Failure> + Send,
    ) -> PyResult<T> {
        detached(py, || work(&mut *self.lock()?))
    }

    fn bytes<'py, T: bytemuck::Pod + Send>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut scripting::Session) -> Result<Vec<T>, Failure> + Send,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, bytemuck::cast_slice(&self.with(py, read)?)))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, given: &Bound<'_, PyDict>, checkpoint: Option<&[u8]>) -> PyResult<Self> {
        let given = arguments(given)?;
        Ok(Self(Some(Mutex::new(detached(py, || scripting::Session::new(given, checkpoint))?))))
    }

    fn take_warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |session| Ok(session.take_warnings()))
    }

    fn shape(&self, py: Python<'_>) -> PyResult<(u64, usize)> {
        self.with(py, |session| {
            Ok((session.simulation().scenario().total_count(), session.simulation().scenario().dimensions()))
        })
    }

    fn clock(&self, py: Python<'_>) -> PyResult<(u64, f64)> {
        self.with(py, |session| {
            let step = session.simulation().step_count();
            Ok((step, session.simulation().scenario().time_at(step)))
        })
    }

    fn species_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |session| Ok(session.simulation().scenario().species.keys().cloned().collect()))
    }

    fn attribute_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |session| {
            Ok(session.simulation().scenario().attribute_names().into_iter().map(Into::into).collect())
        })
    }

    fn adapter(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |session| Ok(session.simulation().gpu().description()))
    }

    fn advance(&self, py: Python<'_>, steps: u64) -> PyResult<u64> {
        self.with(py, |session| session.advance(steps))
    }

    fn settle(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, scripting::Session::settle)
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |session| Ok(session.simulation().read_positions().wait()?))
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |session| Ok(session.simulation().read_velocities().wait()?))
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |session| session.column(name))
    }

    fn set_positions(&self, py: Python<'_>, floats: &[u8]) -> PyResult<()> {
        self.with(py, |session| session.set_positions(&bytemuck::pod_collect_to_vec(floats)))
    }

    fn set_velocities(&self, py: Python<'_>, floats: &[u8]) -> PyResult<()> {
        self.with(py, |session| session.set_velocities(&bytemuck::pod_collect_to_vec(floats)))
    }

    fn set_attribute(&self, py: Python<'_>, name: &str, floats: &[u8]) -> PyResult<()> {
        self.with(py, |session| session.set_attribute(name, bytemuck::pod_collect_to_vec(floats)))
    }

    fn get<'py>(&self, py: Python<'py>, key: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.with(py, |session| session.get(key))?)
    }

    fn set(&self, py: Python<'_>, given: &Bound<'_, PyDict>) -> PyResult<()> {
        let given = arguments(given)?;
        self.with(py, |session| session.set(given))
    }

    fn metrics<'py>(&self, py: Python<'py>, given: &Bound<'_, PyDict>) -> PyResult<Bound<'py, PyAny>> {
        let given = arguments(given)?;
        to_python(py, Value::from(self.with(py, |session| session.metrics(given))?))
    }

    fn take_events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.with(py, scripting::Session::take_events)?)
    }

    fn picture<'py>(&self, py: Python<'py>, given: &Bound<'_, PyDict>) -> PyResult<Bound<'py, PyBytes>> {
        let given = arguments(given)?;
        self.bytes(py, |session| Ok(session.picture(given)?.pixels))
    }

    fn png<'py>(&self, py: Python<'py>, given: &Bound<'_, PyDict>) -> PyResult<Bound<'py, PyBytes>> {
        let (given, mut png) = (arguments(given)?, Vec::new());
        self.bytes(py, move |session| Ok(session.picture(given)?.write_png(&mut png).map(|()| png)?))
    }

    fn checkpoint<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |session| session.checkpoint())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |session| session.save(&path))
    }

    fn replay(&self, py: Python<'_>, path: PathBuf, given: &Bound<'_, PyDict>, report: Py<PyAny>) -> PyResult<()> {
        let given = arguments(given)?;
        watched(py, &report, |watcher| self.lock()?.replay(&path, given, watcher))
    }
}
