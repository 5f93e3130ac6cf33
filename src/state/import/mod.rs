//! Reads boids from a table: one frame of it, by the names of its columns.
//!
//! Each format turns its file into names and rows of text, and [`rows::Rows`] does the rest for all of them.

mod columns;
mod decimals;
#[cfg(not(target_arch = "wasm32"))]
mod file;
mod frames;
mod header;
#[cfg(all(feature = "parquet", not(target_arch = "wasm32")))]
mod parquet;
#[cfg(not(target_arch = "wasm32"))]
mod points;
mod rows;
mod text;

pub use columns::ColumnNames;
pub use frames::FrameChoice;

use std::io::{self, Read};

use super::{Signature, State, StateError};
use crate::{Warning, scenario::Scenario};

/// Which part of a table to read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A table with several frames needs one.
    pub frame: Option<FrameChoice>,
    /// For columns that don't have the usual names.
    pub columns: ColumnNames,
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
        let request = Request { scenario, origin, options };
        let read = Signature::of(input).map_err(Fault::from).and_then(|found| match found {
            (Some(signature), _) => Err(signature.mistaken_for("a table in text").into()),
            (None, input) => text::read(request, input),
        });
        read.map_err(|fault| fault.within(origin))
    }
}

#[derive(Clone, Copy)]
struct Request<'a> {
    scenario: &'a Scenario,
    origin: &'a str,
    options: &'a ReadOptions,
}

type Imported = Result<(State, Vec<Warning>), Fault>;

#[derive(Clone, Copy)]
enum Place {
    Anywhere,
    Line(u64),
    /// From 1, in a file that is not text.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a browser reads only text"))]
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
