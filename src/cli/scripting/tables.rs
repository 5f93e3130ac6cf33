//! Sweeps and measures, as columns of values.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{Failure, Watcher, devices, failure::reworded, request::Request};
use crate::output::WarningLog;
use crate::{
    Sampling, Warning,
    cli::{
        failure::bad_input,
        measure::{self, parse_frame_rate},
        progress::Progress,
        sweep::{Axis, Plan, Study},
    },
    output::Survey,
    scenario::Override,
    state::{Recording, TrackOptions, table::Cell},
};

/// Each column's name and values, and the warnings.
pub type Columns = (Vec<(String, Vec<Value>)>, Vec<String>);

pub(super) fn value(cell: Cell<'_>) -> Value {
    match cell {
        Cell::Whole(number) => Value::Integer(number as i64),
        Cell::Float(number) => number.into(),
        Cell::Double(number) => number.into(),
        Cell::Text(text) => text.into(),
    }
}

pub fn sweep(arguments: Table, watcher: Watcher<'_>) -> Result<Columns, Failure> {
    let request = Request(arguments);
    let axis = |Override { key, value }| {
        let name = format!("vary {key}");
        let Value::Array(values) = value else { return Err(bad_input(format!("{name}: expected a list of values"))) };
        Axis::new(key, values).map_err(|error| bad_input(format!("{name}: {error}")))
    };
    let (flock, axes) = (request.flock()?, request.changes("vary")?.into_iter().map(axis).collect::<Result<_, _>>()?);
    let sampling =
        Sampling::new(request.amount("steps", 1)?, request.amount("burn_in", 0)?, request.amount("every", 1)?);
    let plan = Plan::new(&flock, axes, request.amount("seeds", 1)?)?;
    let study =
        Study::new(plan, request.get("species")?, Sampling { link_distance: request.get("link")?, ..sampling })?;
    let (gpu, first, mut warnings) =
        (devices::shared(flock.adapter.as_deref())?, study.plan.start(0)?, WarningLog::default());
    study.check_runs(&gpu)?;
    warnings.extend(study.plan.warnings(&first)?.into_iter().chain(first.warnings));

    let (runs, mut columns) = ((0..study.plan.runs).collect::<Vec<_>>(), empty(study.columns()));
    let progress = Progress::watched(sampling.steps.saturating_mul(study.plan.runs), watcher);
    let outcome = study.measure(&gpu, &runs, &progress, |run, summary| {
        add_row(&mut columns, study.plan.labels(run).chain(study.measures(&summary).map(value)));
        summary.warnings.into_iter().for_each(|warning| study.warn_of_run(&mut warnings, warning, run));
        Ok(())
    });
    // The interpreter may exit after an interrupt, and must not unload a driver that is still at work.
    outcome.and(gpu.wait().map_err(Into::into))?;
    Ok((columns, warnings.texts().into_iter().map(reworded).collect()))
}

pub fn measure_files(paths: &[PathBuf], arguments: Table, watcher: Watcher<'_>) -> Result<Columns, Failure> {
    let request = Request(arguments);
    let (recording, warnings) = measure::read(paths, &request.get("columns")?.unwrap_or_default())?;
    survey(recording, warnings, &request, watcher)
}

/// A data frame, as CSV.
pub fn measure_text(text: &[u8], arguments: Table, watcher: Watcher<'_>) -> Result<Columns, Failure> {
    let request = Request(arguments);
    let columns = request.get("columns")?.unwrap_or_default();
    let (recording, warnings) = Recording::read_files([(text, Path::new("the table"))], &columns)?;
    survey(recording, warnings, &request, watcher)
}

/// As [`Recording::from_arrays`] takes them.
pub fn measure_arrays(
    shape: [usize; 3],
    positions: &[f64],
    velocities: Option<&[f64]>,
    arguments: Table,
    watcher: Watcher<'_>,
) -> Result<Columns, Failure> {
    let recording = Recording::from_arrays(shape, positions, velocities).map_err(bad_input)?;
    survey(recording, Vec::new(), &Request(arguments), watcher)
}

fn survey(
    recording: Recording,
    warnings: Vec<Warning>,
    request: &Request,
    watcher: Watcher<'_>,
) -> Result<Columns, Failure> {
    let (names, frames) = (recording.species().to_vec(), recording.frames().len());
    let options = TrackOptions {
        frame_rate: request.parsed("fps", parse_frame_rate)?,
        wrap: request.get("wrap")?,
        trusts_tracks: request.get("trust_tracks")?.unwrap_or(false),
    };
    let mut survey = Survey::new(recording, request.get("link")?, &options).map_err(bad_input)?;
    let mut columns = empty(survey.columns().into_iter().map(|(name, _)| name.to_owned()));
    for frame in Progress::watched(frames as u64, watcher).each(0..frames) {
        survey.rows(frame, &names).into_iter().for_each(|row| add_row(&mut columns, row.into_iter().map(value)));
    }
    Ok((columns, warnings.iter().chain(&survey.warnings).map(|warning| reworded(warning.to_string())).collect()))
}

fn empty(names: impl IntoIterator<Item = String>) -> Vec<(String, Vec<Value>)> {
    names.into_iter().map(|name| (name, Vec::new())).collect()
}

fn add_row(columns: &mut [(String, Vec<Value>)], row: impl Iterator<Item = Value>) {
    columns.iter_mut().zip(row).for_each(|((_, values), value)| values.push(value));
}
