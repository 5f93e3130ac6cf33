//! Reads boids or tracked animals from a table, by the names of its columns.
//!
//! Each format turns its file into names and rows of text. [`table::Table`] hands those to a [`Reader`] as a row for
//! each individual: `rows` makes a state of one frame, and `tracks` a recording of all.

mod columns;
mod dates;
mod decimals;
#[cfg(not(target_arch = "wasm32"))]
mod file;
mod frames;
mod header;
mod label;
mod names;
#[cfg(all(feature = "parquet", not(target_arch = "wasm32")))]
mod pages;
#[cfg(all(feature = "parquet", not(target_arch = "wasm32")))]
mod parquet;
#[cfg(not(target_arch = "wasm32"))]
mod points;
mod row;
mod rows;
mod table;
mod text;
mod tracks;
mod wide;

pub use columns::ColumnNames;
pub use frames::FrameChoice;

use std::io::{self, Read};

use super::{Signature, State, StateError};
use crate::{Warning, scenario::Scenario};
use {columns::Columns, row::Row, rows::Rows};

/// Which part of a table to read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A table with several frames needs one.
    pub frame: Option<FrameChoice>,
    /// For columns that don't have the usual names.
    pub columns: ColumnNames,
    /// Velocities come from the tracks even if those jump about.
    pub trusts_tracks: bool,
}

impl State {
    /// As [`State::read_csv_with`], for a file of one frame with the usual names. It drops the warnings.
    ///
    /// # Errors
    /// Names the line and column of the first fault.
    pub fn read_csv(scenario: &Scenario, input: impl Read, origin: &str) -> Result<Self, StateError> {
        Ok(Self::read_csv_with(scenario, input, origin, &ReadOptions::default())?.0)
    }

    /// Reads boids from CSV, as this crate, spreadsheets, pandas, NumPy and R write it. Only positions are required,
    /// and the warnings say what was ignored or made up. `origin` names the input in them and in errors.
    ///
    /// # Errors
    /// Names the line and column of the first fault.
    pub fn read_csv_with(
        scenario: &Scenario,
        input: impl Read,
        origin: &str,
        options: &ReadOptions,
    ) -> Result<(Self, Vec<Warning>), StateError> {
        let rows = Rows::new(scenario, origin, options);
        let read = Signature::of(input).map_err(Fault::from).and_then(|found| match found {
            (Some(signature), _) => Err(signature.mistaken_for("a table in text").into()),
            (None, input) => text::read(rows, input),
        });
        read.map_err(|fault| fault.within(origin))
    }
}

#[derive(Clone, Copy)]
struct Request<'a> {
    origin: &'a str,
    columns: &'a ColumnNames,
}

/// Makes something of a table's rows.
trait Reader: Sized {
    type Read;

    fn request(&self) -> Request<'_>;

    /// The one whose species and attributes the table has, if that is known.
    fn scenario(&self) -> Option<&Scenario> {
        None
    }

    /// Notes how the world wraps, which the program's own files say.
    #[cfg(not(target_arch = "wasm32"))]
    fn wraps(&mut self, _: super::Wrap) {}

    /// Refuses columns that it can't use.
    fn begin(&mut self, columns: &Columns) -> Result<(), String>;

    /// If it needs the rows of no other frame.
    fn only_frame(&self) -> Option<FrameChoice> {
        None
    }

    fn add(&mut self, row: &mut Row<'_>, place: Place) -> Result<(), Fault>;

    /// Notes a row that has cells, but nothing in them.
    fn add_empty(&mut self, _line: u64) {}

    fn finish(self, columns: &Columns) -> Imported<Self>;
}

type Imported<R> = Result<(<R as Reader>::Read, Vec<Warning>), Fault>;

#[derive(Clone, Copy)]
enum Place {
    Anywhere,
    Line(u64),
    /// From 1, in a file that is not text.
    Row(u64),
}

struct Fault(Place, String);

impl Fault {
    fn within(self, origin: &str) -> StateError {
        let (line, problem) = match self {
            Self(Place::Anywhere, problem) => (None, problem),
            Self(Place::Line(line), problem) => (Some(line), problem),
            Self(Place::Row(row), problem) => (None, format!("row {row}: {problem}")),
        };
        StateError { origin: origin.to_owned(), line, problem }
    }
}

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self(Place::Anywhere, problem)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        error.to_string().into()
    }
}
