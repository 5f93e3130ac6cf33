//! A state or a recording from any file that the program writes, or from other programs' tables.

use std::{io::Read, path::Path};

use super::{
    ColumnNames, Imported, ReadOptions, Reader, RowPlace, StateRows, TableFault, TableInput, columns::ColumnPlaces,
    points, row::TableRow, text, tracks::Tracks,
};
use crate::{
    Scenario, State, Warning,
    state::{Recording, Signature, StateError, Wrap},
};

impl State {
    /// As [`State::read_csv_with`], for CSV, Parquet (with that feature), and this crate's own XYZ, PLY and
    /// checkpoints. `input` is what `path` holds. It may be a pipe, unless it is Parquet.
    ///
    /// # Errors
    /// Names the line and column of the first fault.
    pub fn read_file(
        scenario: &Scenario,
        input: impl Read,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<(Self, Vec<Warning>), StateError> {
        let origin = path.display().to_string();
        read(StateRows::new(scenario, &origin, options), input, path).map_err(|fault| fault.within(&origin))
    }
}

impl Recording {
    /// Reads every frame of some files that [`State::read_file`] takes, each with what its path holds. One that has
    /// no ids, and a row for each frame, is one individual. Only velocities that they hold are there.
    ///
    /// # Errors
    /// Names the file, line and column of the first fault.
    pub fn read_files<'a>(
        files: impl IntoIterator<Item = (impl Read, &'a Path)>,
        columns: &ColumnNames,
    ) -> Result<(Self, Vec<Warning>), StateError> {
        let (mut tracks, mut warnings, mut first) = (Tracks::default(), Vec::<Warning>::new(), None);
        for (input, path) in files {
            let origin = path.display().to_string();
            let reader = TrackFile { tracks: &mut tracks, request: TableInput { origin: &origin, columns } };
            let ((), mut more) = read(reader, input, path).map_err(|fault| fault.within(&origin))?;
            // The files of one recording are alike, and so are their warnings.
            more.retain(|new| warnings.iter().all(|known| known.message != new.message));
            warnings.extend(more);
            first.get_or_insert(origin);
        }
        let origin = first.unwrap_or_default();
        let within = |problem: String| TableFault::from(problem).within(&origin);
        let (recording, _, more) = tracks.finish(&origin).map_err(within)?;
        if recording.counts()[0] == 0 {
            return Err(within("no row has a position".to_owned()));
        }
        Ok((recording, [warnings, more].concat()))
    }
}

/// One of a recording's files.
struct TrackFile<'a> {
    tracks: &'a mut Tracks,
    request: TableInput<'a>,
}

impl Reader for TrackFile<'_> {
    type Made = ();

    fn request(&self) -> TableInput<'_> {
        self.request
    }

    fn wraps(&mut self, wrap: Wrap) {
        self.tracks.wrap = Some(wrap);
    }

    fn begin(&mut self, columns: &ColumnPlaces) -> Result<(), String> {
        columns.check_velocity(2)
    }

    fn add(&mut self, row: &mut TableRow<'_>, place: RowPlace) -> Result<(), TableFault> {
        self.tracks.add(row, place)
    }

    fn finish(self, columns: &ColumnPlaces) -> Imported<Self> {
        Ok((self.tracks.end_table(columns)?, Vec::new()))
    }
}

fn read<R: Reader>(reader: R, input: impl Read, path: &Path) -> Imported<R> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match Signature::of(input)? {
        #[cfg(feature = "parquet")]
        (Some(Signature::Parquet), _) if path.is_file() => super::parquet::read(reader, std::fs::File::open(path)?),
        #[cfg(not(feature = "parquet"))]
        (Some(Signature::Parquet), _) => Err(TableFault::from(crate::state::NEEDS_PARQUET.to_owned())),
        (Some(Signature::Ply), input) => points::read_ply(reader, input),
        (Some(Signature::Checkpoint), input) => points::read_checkpoint(reader, input),
        (Some(signature), _) => Err(signature.misplaced("a table in text", reader.request().columns.options).into()),
        (None, input) if extension == "xyz" || extension == "extxyz" => points::read_xyz(reader, input),
        (None, input) => text::read(reader, input),
    }
}
