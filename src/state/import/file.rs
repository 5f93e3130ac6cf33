//! A state or a recording from any file that the program writes, or from other programs' tables.

use std::{io::Read, path::Path};

use super::{ColumnNames, Fault, Imported, ReadOptions, Reader, Request, Rows, points, text, tracks::Tracks};
use crate::{
    Scenario, State, Warning,
    state::{Recording, Signature, StateError},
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
        read(Rows::new(scenario, &origin, options), input, path).map_err(|fault| fault.within(&origin))
    }
}

impl Recording {
    /// Reads every frame of a file that [`State::read_file`] takes. Only velocities that it holds are there.
    ///
    /// # Errors
    /// Names the line and column of the first fault.
    pub fn read_file(input: impl Read, path: &Path, columns: &ColumnNames) -> Result<(Self, Vec<Warning>), StateError> {
        let origin = path.display().to_string();
        read(Tracks::new(Request { origin: &origin, columns }), input, path).map_err(|fault| fault.within(&origin))
    }
}

fn read<R: Reader>(reader: R, input: impl Read, path: &Path) -> Imported<R> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match Signature::of(input)? {
        #[cfg(feature = "parquet")]
        (Some(Signature::Parquet), _) if path.is_file() => super::parquet::read(reader, std::fs::File::open(path)?),
        #[cfg(not(feature = "parquet"))]
        (Some(Signature::Parquet), _) => Err(Fault::from(crate::state::NEEDS_PARQUET.to_owned())),
        (Some(Signature::Ply), input) => points::read_ply(reader, input),
        (Some(Signature::Checkpoint), input) => points::read_checkpoint(reader, input),
        (Some(signature), _) => Err(Fault::from(signature.mistaken_for("a table in text"))),
        (None, input) if extension == "xyz" || extension == "extxyz" => points::read_xyz(reader, input),
        (None, input) => text::read(reader, input),
    }
}
