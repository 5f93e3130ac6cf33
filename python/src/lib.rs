//! `murmuration._engine`, whose types are in `murmuration/_engine.pyi`. The package's own files make it Pythonic.

mod calls;
mod devices;
mod keywords;
mod session;
mod values;

#[pyo3::pymodule]
mod _engine {
    use std::{ffi::OsString, io::Write, path::PathBuf};

    use murmuration::{
        Sampling,
        scenario::Preset,
        session::{
            InputFile, RecordingSource, Results, Sweep, Value, Varied,
            parse::{ANY, POSITIVE},
        },
    };
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::session::Session;
    use crate::{
        calls::{stoppable, watched},
        devices,
        keywords::{Keywords, NAMES},
        values::to_python,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    type Answer<'py> = (Bound<'py, PyAny>, Vec<String>);

    fn answer(py: Python<'_>, Results { columns, warnings }: Results) -> PyResult<Answer<'_>> {
        let table = columns.into_iter().map(|(name, values)| (name, Value::Array(values))).collect();
        Ok((to_python(py, Value::Table(table))?, warnings.iter().map(ToString::to_string).collect()))
    }

    fn measure<'py>(
        py: Python<'py>,
        source: RecordingSource,
        given: Keywords,
        report: Py<PyAny>,
    ) -> PyResult<Answer<'py>> {
        let options = given.measure_options()?;
        answer(py, watched(py, &report, |watcher| options.measure(source, watcher))?)
    }

    #[pyfunction]
    fn presets() -> Vec<&'static str> {
        Preset::ALL.iter().map(|preset| preset.name).collect()
    }

    #[pyfunction]
    fn sweep<'py>(py: Python<'py>, given: Keywords, report: Py<PyAny>) -> PyResult<(Answer<'py>, Option<PyErr>)> {
        let (options, vary, seeds) = (given.start_options()?, given.changes("vary")?, given.amount("seeds", POSITIVE)?);
        let (steps, burn_in) = (given.amount("steps", ANY)?, given.amount("burn_in", ANY)?);
        let mut sampling = Sampling::new(steps, burn_in, given.amount("every", POSITIVE)?);
        sampling.link_distance = given.get("link")?;
        let (species, adapter): (_, Option<String>) = (given.get("species")?, given.get("adapter")?);
        let (results, raised) = stoppable(py, &report, |watcher| {
            let axes = vary.into_iter().map(|values| Varied::new(values, &NAMES)).collect::<Result<_, _>>()?;
            Sweep::new(&options, axes, seeds, species, sampling)?
                .results(&devices::shared(adapter.as_deref())?, watcher)
        })?;
        Ok((answer(py, results)?, raised))
    }

    #[pyfunction]
    fn measure_files<'py>(
        py: Python<'py>,
        paths: Vec<PathBuf>,
        given: Keywords,
        report: Py<PyAny>,
    ) -> PyResult<Answer<'py>> {
        measure(py, RecordingSource::Files(&Vec::from_iter(paths.into_iter().map(InputFile::at))), given, report)
    }

    #[pyfunction]
    fn measure_text<'py>(py: Python<'py>, text: &[u8], given: Keywords, report: Py<PyAny>) -> PyResult<Answer<'py>> {
        measure(py, RecordingSource::Files(&[InputFile::Memory("the table".into(), text.into())]), given, report)
    }

    #[pyfunction]
    fn measure_arrays<'py>(
        py: Python<'py>,
        shape: [usize; 3],
        positions: &[u8],
        velocities: Option<&[u8]>,
        given: Keywords,
        report: Py<PyAny>,
    ) -> PyResult<Answer<'py>> {
        let (positions, velocities): (Vec<f64>, Option<Vec<f64>>) =
            py.detach(|| (bytemuck::pod_collect_to_vec(positions), velocities.map(bytemuck::pod_collect_to_vec)));
        measure(py, RecordingSource::Arrays(shape, &positions, velocities.as_deref()), given, report)
    }

    #[pyfunction]
    fn command(py: Python<'_>, words: Vec<OsString>) -> PyResult<u8> {
        let status = py.detach(|| murmuration::cli::run(words));
        // Rust's own exit would do this. A closed pipe has been reported already.
        let _ = std::io::stdout().flush();
        Ok(status)
    }
}
