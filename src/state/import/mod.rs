//! Reads boids or tracked animals from a table, by the names of its columns.
//!
//! Each format turns its file into names and rows of text. [`table::TableFeed`] hands those to a [`Reader`] as a row for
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
mod points;
mod reader;
mod row;
mod rows;
mod table;
mod text;
mod tracks;
mod wide;

pub use columns::ColumnNames;
pub use frames::FrameChoice;
pub use reader::ReadOptions;

use std::io::Read;

use super::{Signature, State, StateError};
use crate::{Warning, scenario::Scenario};
use {
    reader::{Imported, Reader, RowPlace, TableFault, TableInput},
    rows::StateRows,
};

impl State {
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
        let rows = StateRows::new(scenario, origin, options);
        let read = Signature::of(input).map_err(TableFault::from).and_then(|found| match found {
            (Some(signature), _) => Err(signature.misplaced("a table in text", options.columns.options).into()),
            (None, input) => text::read(rows, input),
        });
        read.map_err(|fault| fault.within(origin))
    }
}
