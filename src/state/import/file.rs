//! A state from any file that the program writes, or from other programs' tables.

use std::{fs::File, io::Read, path::Path};

use super::{Fault, Imported, ReadOptions, Request, parquet, points, text};
use crate::{
    Scenario, State, Warning,
    state::{Signature, StateError},
};

impl State {
    /// `input` is what `path` holds. It may be a pipe, unless it is Parquet.
    pub(crate) fn read_file(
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
        (Some(Signature::Parquet), _) if path.is_file() => parquet::read(request, File::open(path)?),
        (Some(Signature::Ply), input) => points::read_ply(request, input),
        (Some(Signature::Checkpoint), input) => points::read_checkpoint(request, input),
        (Some(signature), _) => Err(Fault::from(signature.mistaken_for("a table in text"))),
        (None, input) if extension == "xyz" || extension == "extxyz" => points::read_xyz(request, input),
        (None, input) => text::read(request, input),
    }
}
