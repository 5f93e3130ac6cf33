//! A state from any file that the program writes, or from other programs' tables.

use std::{io::Read, path::Path};

use super::{Fault, Imported, ReadOptions, Request, points, text};
use crate::{
    Scenario, State, Warning,
    state::{Signature, StateError},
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
        read(Request { scenario, origin: &origin, options }, input, path).map_err(|fault| fault.within(&origin))
    }
}

fn read(request: Request<'_>, input: impl Read, path: &Path) -> Imported {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match Signature::of(input)? {
        #[cfg(feature = "parquet")]
        (Some(Signature::Parquet), _) if path.is_file() => super::parquet::read(request, std::fs::File::open(path)?),
        #[cfg(not(feature = "parquet"))]
        (Some(Signature::Parquet), _) => Err(Fault::from(crate::state::NEEDS_PARQUET.to_owned())),
        (Some(Signature::Ply), input) => points::read_ply(request, input),
        (Some(Signature::Checkpoint), input) => points::read_checkpoint(request, input),
        (Some(signature), _) => Err(Fault::from(signature.mistaken_for("a table in text"))),
        (None, input) if extension == "xyz" || extension == "extxyz" => points::read_xyz(request, input),
        (None, input) => text::read(request, input),
    }
}
