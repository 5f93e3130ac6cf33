//! The engine's side of `murmuration.Simulation`. Arrays cross as their bytes.

use std::{
    mem::ManuallyDrop,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use murmuration::{
    Assigned,
    render::Picture,
    scenario::Edges,
    session::{InputFile, OpenRun, Result, ScenarioSource, Value, bad_input, parse::POSITIVE},
};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    calls::{detached, watched},
    devices,
    keywords::Keywords,
    values::to_python,
};

#[pyclass(frozen)]
pub struct Session(Option<Mutex<OpenRun>>);

impl Drop for Session {
    fn drop(&mut self) {
        // In a forked child, freeing the buffers would wait for threads that only the parent has.
        if devices::check_process().is_err() {
            let _ = ManuallyDrop::new(self.0.take());
        }
    }
}

impl Session {
    /// Only without the GIL, which the thread that has the lock may be waiting for.
    fn lock(&self) -> Result<MutexGuard<'_, OpenRun>> {
        devices::check_process()?;
        Ok(self.0.as_ref().expect("only dropping takes it").lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut OpenRun) -> Result<T> + Send) -> PyResult<T> {
        detached(py, || work(&mut *self.lock()?))
    }

    fn draw(&self, py: Python<'_>, given: Keywords) -> PyResult<Picture> {
        let (width, height) = (given.amount("width", POSITIVE)?, given.amount("height", POSITIVE)?);
        let transparent = given.switch("transparent")?;
        self.with(py, |run| run.picture(width, height, transparent))
    }

    fn bytes<'py, T: bytemuck::Pod + Send>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut OpenRun) -> Result<Vec<T>> + Send,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, bytemuck::cast_slice(&self.with(py, read)?)))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, given: Keywords, checkpoint: Option<&[u8]>) -> PyResult<Self> {
        let (mut options, keeps_events) = (given.start_options()?, given.switch("events")?);
        let adapter: Option<String> = given.get("adapter")?;
        if let Some(bytes) = checkpoint {
            options.scenario = Some(ScenarioSource::File(InputFile::Memory("scenario".into(), bytes.into())));
        }
        let run = detached(py, || OpenRun::new(options, keeps_events, || devices::shared(adapter.as_deref())))?;
        Ok(Self(Some(Mutex::new(run))))
    }

    fn take_warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |run| Ok(run.take_warnings().iter().map(ToString::to_string).collect()))
    }

    fn shape(&self, py: Python<'_>) -> PyResult<(u64, usize)> {
        self.with(py, |run| Ok((run.count()?, run.simulation().scenario().dimensions())))
    }

    fn dimensions(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, |run| Ok(run.simulation().scenario().dimensions()))
    }

    /// The world's sides, with 0 for one that doesn't wrap.
    fn wrap(&self, py: Python<'_>) -> PyResult<Vec<f64>> {
        self.with(py, |run| {
            let world = &run.simulation().scenario().world;
            let side = |(axis, &side)| if world.edges_along(axis) == Edges::Wrap { side } else { 0.0 };
            Ok(world.size.iter().enumerate().map(side).collect())
        })
    }

    fn has_turnover(&self, py: Python<'_>) -> PyResult<bool> {
        self.with(py, |run| Ok(run.simulation().scenario().has_turnover()))
    }

    /// Each field's name, with its cells along each axis.
    fn field_cells(&self, py: Python<'_>) -> PyResult<Vec<(String, Vec<u32>)>> {
        self.with(py, |run| {
            Ok(run.simulation().scenario().fields.iter().map(|(name, own)| (name.clone(), own.cells.clone())).collect())
        })
    }

    fn clock(&self, py: Python<'_>) -> PyResult<(u64, f64)> {
        self.with(py, |run| {
            let step = run.simulation().step_count();
            Ok((step, run.simulation().scenario().time_at(step)))
        })
    }

    fn species_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |run| Ok(run.simulation().scenario().species.keys().cloned().collect()))
    }

    fn attribute_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |run| Ok(run.simulation().scenario().attribute_names().into_iter().map(Into::into).collect()))
    }

    fn adapter(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |run| Ok(run.simulation().gpu().description()))
    }

    fn advance(&self, py: Python<'_>, steps: u64) -> PyResult<u64> {
        self.with(py, |run| run.advance(steps))
    }

    fn settle(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, OpenRun::settle)
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| Ok(run.simulation().read_positions().wait()?))
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| Ok(run.simulation().read_velocities().wait()?))
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.column(name))
    }

    fn lives<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.lives())
    }

    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.field(name))
    }

    fn set_field(&self, py: Python<'_>, name: &str, floats: &[u8]) -> PyResult<()> {
        self.with(py, |run| run.set_field(name, &bytemuck::pod_collect_to_vec(floats)))
    }

    /// Each of `vectors` is the positions or the velocities, if they are given.
    fn assign(
        &self,
        py: Python<'_>,
        ids: Option<&[u8]>,
        vectors: [Option<Bound<'_, PyBytes>>; 2],
        attributes: Vec<(String, Bound<'_, PyBytes>)>,
    ) -> PyResult<()> {
        let of_vectors = [Assigned::Position, Assigned::Velocity]
            .into_iter()
            .zip(&vectors)
            .filter_map(|(column, bytes)| Some((column, bytes.as_ref()?)));
        let all = of_vectors.chain(attributes.iter().map(|(name, bytes)| (Assigned::Attribute(name), bytes)));
        let columns: Vec<(_, Vec<f32>)> =
            all.map(|(column, bytes)| (column, bytemuck::pod_collect_to_vec(bytes.as_bytes()))).collect();
        let columns: Vec<_> = columns.iter().map(|(column, values)| (*column, values.as_slice())).collect();
        self.with(py, |run| run.assign(ids.map(bytemuck::pod_collect_to_vec).as_deref(), &columns))
    }

    fn reset(&self, py: Python<'_>, given: Keywords) -> PyResult<()> {
        let seed = given.get("seed")?;
        self.with(py, |run| run.reset(seed))
    }

    fn count_laps(&self, py: Python<'_>, is_on: bool) -> PyResult<()> {
        self.with(py, |run| run.count_laps(is_on))
    }

    fn unwrapped_positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.unwrapped_positions())
    }

    fn roll<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.roll())
    }

    fn get<'py>(&self, py: Python<'py>, key: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.with(py, |run| run.get(key))?)
    }

    fn set(&self, py: Python<'_>, given: Keywords) -> PyResult<()> {
        let changes = given.changes("set")?;
        self.with(py, |run| run.set(&changes))
    }

    fn metrics<'py>(&self, py: Python<'py>, given: Keywords) -> PyResult<Bound<'py, PyAny>> {
        let link_distance = given.get("link")?;
        to_python(py, Value::from(self.with(py, |run| run.metrics(link_distance))?))
    }

    fn take_events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let unkept = || Err(bad_input("events are kept only by Simulation(…, events=True)"));
        to_python(py, self.with(py, |run| run.take_events().unwrap_or_else(unkept))?)
    }

    fn picture<'py>(&self, py: Python<'py>, given: Keywords) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, self.draw(py, given)?.pixels.as_flattened()))
    }

    fn png<'py>(&self, py: Python<'py>, given: Keywords) -> PyResult<Bound<'py, PyBytes>> {
        let (picture, mut png) = (self.draw(py, given)?, Vec::new());
        py.detach(|| picture.write_png(&mut png))?;
        Ok(PyBytes::new(py, &png))
    }

    fn checkpoint<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.bytes(py, |run| run.checkpoint())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |run| run.save(&path))
    }

    fn replay(&self, py: Python<'_>, path: PathBuf, given: Keywords, report: Py<PyAny>) -> PyResult<()> {
        let (steps, every) = (given.amount("steps", POSITIVE)?, given.amount("every", POSITIVE)?);
        let megabytes = given.amount("max_megabytes", 1..=u16::MAX.into())?;
        watched(py, &report, |watcher| self.lock()?.replay(&path, steps, every, megabytes, watcher))
    }
}
