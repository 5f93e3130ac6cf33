//! What takes the rows of a table, and what it reports.

use std::io;

use super::{ColumnNames, FrameChoice, columns::ColumnPlaces, row::TableRow};
use crate::{Scenario, Warning, state::StateError};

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

#[derive(Clone, Copy)]
pub(super) struct TableInput<'a> {
    pub origin: &'a str,
    pub columns: &'a ColumnNames,
}

/// Makes something of a table's rows.
pub(super) trait Reader: Sized {
    type Made;

    fn request(&self) -> TableInput<'_>;

    /// The one whose species and attributes the table has, if that is known.
    fn scenario(&self) -> Option<&Scenario> {
        None
    }

    /// Notes how the world wraps, which the program's own files say.
    fn wraps(&mut self, _: crate::state::Wrap) {}

    /// Refuses columns that it can't use.
    fn begin(&mut self, columns: &ColumnPlaces) -> Result<(), String>;

    /// If it needs the rows of no other frame.
    fn only_frame(&self) -> Option<FrameChoice> {
        None
    }

    fn add(&mut self, row: &mut TableRow<'_>, place: RowPlace) -> Result<(), TableFault>;

    /// Notes a row that has cells, but nothing in them.
    fn add_empty(&mut self, _line: u64) {}

    fn finish(self, columns: &ColumnPlaces) -> Imported<Self>;
}

pub(super) type Imported<R> = Result<(<R as Reader>::Made, Vec<Warning>), TableFault>;

#[derive(Clone, Copy)]
pub(super) enum RowPlace {
    Anywhere,
    Line(u64),
    /// From 1, in a file that is not text.
    Row(u64),
}

pub(super) struct TableFault(pub RowPlace, pub String);

impl TableFault {
    pub fn within(self, origin: &str) -> StateError {
        let (line, problem) = match self {
            Self(RowPlace::Anywhere, problem) => (None, problem),
            Self(RowPlace::Line(line), problem) => (Some(line), problem),
            Self(RowPlace::Row(row), problem) => (None, format!("row {row}: {problem}")),
        };
        StateError { origin: origin.to_owned(), line, problem }
    }
}

impl From<String> for TableFault {
    fn from(problem: String) -> Self {
        Self(RowPlace::Anywhere, problem)
    }
}

impl From<io::Error> for TableFault {
    fn from(error: io::Error) -> Self {
        error.to_string().into()
    }
}
