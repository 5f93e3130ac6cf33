//! Measures a recording: a row for each frame and species. It needs no GPU.

use std::path::Path;

use super::{
    Headway, InputFile, Result, Results, Watcher, bad_input,
    outputs::{Content, Ending, Outputs},
    results::value,
};
use crate::{
    Warning,
    measures::LinkDistance,
    options::OptionNames,
    output::{Closed, Provenance, RecordingRows, Schema, TableFile, as_text, extension, quoted},
    scenario::World,
    state::{ColumnNames, Recording, TrackOptions, Wrap},
};

pub enum RecordingSource<'a> {
    /// Several files are one recording.
    Files(&'a [InputFile]),
    /// The shape, the positions and any velocities, as [`Recording::from_arrays`] takes them.
    Arrays([usize; 3], &'a [f64], Option<&'a [f64]>),
}

pub struct MeasureOptions {
    pub link_distance: Option<LinkDistance>,
    pub frame_rate: Option<f64>,
    pub columns: Option<ColumnNames>,
    pub wrap: Option<Wrap>,
    pub trusts_tracks: bool,
    pub names: &'static OptionNames,
}

impl MeasureOptions {
    /// After a stop it gives the rows so far.
    pub fn measure(&self, source: RecordingSource<'_>, watcher: &dyn Watcher) -> Result<Results> {
        let (mut measured, warnings) = match source {
            RecordingSource::Files(files) => {
                let (recording, warnings) = self.read(files)?;
                (self.rows_of(recording, files.first())?, warnings)
            }
            RecordingSource::Arrays(shape, positions, velocities) => {
                let recording = Recording::from_arrays(shape, positions, velocities).map_err(bad_input)?;
                (self.rows_of(recording, None)?, Vec::new())
            }
        };
        let (names, frames) = (measured.recording.species().to_vec(), measured.recording.frames().len());
        let mut results = Results::new(measured.columns().into_iter().map(|(name, _)| name));
        for frame in Headway::new(frames as u64, watcher)?.each(0..frames) {
            measured.rows(frame, &names).into_iter().for_each(|row| results.add(row.into_iter().map(value)));
        }
        Ok(Results { warnings: [warnings, measured.warnings].concat(), ..results })
    }

    /// Gives the recording, its [counts](Recording::counts) as it was read, and whether a stop cut the table short.
    pub(crate) fn write(
        &self,
        files: &[InputFile],
        out: &Path,
        watcher: &dyn Watcher,
    ) -> Result<(Recording, [usize; 2], bool)> {
        let mut outputs = Outputs::of_recording(files);
        outputs.claim(self.names.out, out, Content::Metrics)?;
        let (recording, warnings) = self.read(files)?;
        outputs.warnings.extend(warnings);
        let written = |name: &String| if extension(out) == "parquet" { name.clone() } else { quoted(&as_text(name)) };
        let (names, counts): (Vec<_>, _) = (recording.species().iter().map(written).collect(), recording.counts());
        let mut measured = self.rows_of(recording, files.first())?;

        outputs.arm(watcher)?;
        let mut table = TableFile::new(outputs.open(out)?, &Schema::new(out, measured.columns()), None)?;
        let frames = measured.recording.frames().len();
        let headway = Headway::new(frames as u64, watcher)?;
        let outcome = headway
            .each(0..frames)
            .try_for_each(|frame| Ok(measured.rows(frame, &names).iter().try_for_each(|row| table.add(row))?));
        let is_cut_short = headway.is_cut_short();
        outputs.warnings.extend(measured.warnings);
        let (ending, closed) = (Ending::of(&outcome, is_cut_short), table.close().map(Closed::File));
        outputs.finish([closed.map_err(Into::into)], outcome, ending, &Provenance::of_call())?;
        Ok((measured.recording, counts, is_cut_short))
    }

    fn read(&self, files: &[InputFile]) -> Result<(Recording, Vec<Warning>)> {
        let (mut unopened, mut columns) = (None, self.columns.clone().unwrap_or_default());
        columns.options = self.names;
        let inputs = files
            .iter()
            .map_while(|file| Some((file.open().map_err(|error| unopened = Some(error)).ok()?, file.path())));
        let read = Recording::read_files(inputs, &columns);
        let (mut recording, warnings) = unopened.map_or_else(|| Ok(read?), Err)?;
        recording.wrap = recording.wrap.or_else(|| wrap_beside(files.first()?.path()));
        Ok((recording, warnings))
    }

    fn rows_of(&self, recording: Recording, file: Option<&InputFile>) -> Result<RecordingRows> {
        let Self { frame_rate, wrap, trusts_tracks, names: option_names, .. } = *self;
        let origin = file.map_or(String::new(), |file| format!("{}: ", file.path().display()));
        RecordingRows::new(
            recording,
            self.link_distance,
            &TrackOptions { frame_rate, wrap, trusts_tracks, option_names },
        )
        .map_err(|problem| bad_input(origin + &problem))
    }
}

/// CSV has no room to say how its world wraps, but a run's provenance does.
fn wrap_beside(path: &Path) -> Option<Wrap> {
    let scenario: toml::Table = Provenance::read_beside(path)?.get::<String>("scenario")?.parse().ok()?;
    Some(Wrap::of(&scenario.get("world")?.clone().try_into::<World>().ok()?))
}
