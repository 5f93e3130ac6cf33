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
            InputFile, MeasureOptions, RecordingSource, Results, Sweep, Value, Varied,
            parse::{ANY, POSITIVE},
        },
    };
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::session::Session;
    use crate::{
        calls::{detached, stoppable, watched},
        devices,
        keywords::{Keywords, NAMES},
        values::to_python,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The columns, and the warnings. Each of those has a key that it shares with its repeats.
    type Answer<'py> = (Bound<'py, PyAny>, Vec<(String, String)>);

    fn answer(py: Python<'_>, Results { columns, warnings }: Results) -> PyResult<Answer<'_>> {
        let table = columns.into_iter().map(|(name, values)| (name, Value::Array(values))).collect();
        let keyed = warnings.iter().map(|own| (format!("{:?} {}", own.kind, own.subject), own.to_string()));
        Ok((to_python(py, Value::Table(table))?, keyed.collect()))
    }

    fn measure<'py>(
        py: Python<'py>,
        source: RecordingSource,
        given: Keywords,
        report: Py<PyAny>,
    ) -> PyResult<Answer<'py>> {
        let (options, of_pairs) = (given.measure_options()?, given.switch("pairs")?);
        let work = if of_pairs { MeasureOptions::pairs } else { MeasureOptions::measure };
        answer(py, watched(py, &report, |watcher| work(&options, source, watcher))?)
    }

    fn sweep_of(py: Python<'_>, given: &Keywords) -> PyResult<Sweep> {
        let (options, vary, seeds) = (given.start_options()?, given.changes("vary")?, given.amount("seeds", POSITIVE)?);
        let (steps, burn_in) = (given.amount("steps", ANY)?, given.amount("burn_in", ANY)?);
        let mut sampling = Sampling::new(steps, burn_in, given.amount("every", POSITIVE)?);
        sampling.link_distance = given.get("link")?;
        let (species, series) = (given.get("species")?, given.switch("series")?);
        let pairs = given.switch("pairs")?.then_some(given.binning()?);
        detached(py, || {
            let axes = vary.into_iter().map(|values| Varied::new(values, &NAMES)).collect::<Result<_, _>>()?;
            Sweep::new(&options, axes, seeds, species, sampling)?.with_tables(series, pairs)
        })
    }

    #[pyfunction]
    fn presets() -> Vec<&'static str> {
        Preset::ALL.iter().map(|preset| preset.name).collect()
    }

    #[pyfunction]
    fn batches(py: Python<'_>, given: Keywords) -> PyResult<Vec<(u64, u64)>> {
        let sweep = sweep_of(py, &given)?;
        Ok(detached(py, || sweep.batches())?.into_iter().map(|runs| (runs.start, runs.end)).collect())
    }

    /// Gives its tables, the adapter, and the exception that stopped it.
    #[pyfunction]
    fn sweep<'py>(
        py: Python<'py>,
        given: Keywords,
        batch: Option<(u64, u64)>,
        report: Py<PyAny>,
    ) -> PyResult<(Vec<Answer<'py>>, String, Option<PyErr>)> {
        let (sweep, adapter): (_, Option<String>) = (sweep_of(py, &given)?, given.get("adapter")?);
        let ((tables, adapter), raised) = stoppable(py, &report, |watcher| {
            let gpu = devices::shared(adapter.as_deref())?;
            Ok((sweep.results(&gpu, batch.map(|(start, end)| start..end), watcher)?, gpu.description()))
        })?;
        Ok((tables.into_iter().map(|table| answer(py, table)).collect::<PyResult<_>>()?, adapter, raised))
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
