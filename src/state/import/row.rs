//! One individual's cells, by what they hold.

use super::{columns::ColumnPlaces, decimals::Decimals};
use crate::{state::LARGEST_COORDINATE, text::quoted};

/// How trackers, pandas, R and spreadsheets write that there is no value.
const MISSING: [&str; 14] =
    ["", "nan", "-nan", "inf", "+inf", "-inf", "infinity", "-infinity", "na", "n/a", "#n/a", "<na>", "none", "null"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub(super) struct TableRow<'a> {
    pub cells: &'a [&'a str],
    pub columns: &'a ColumnPlaces,
    pub decimals: &'a mut Decimals,
}

impl<'a> TableRow<'a> {
    /// The column's name and the cell, or `None` if the file has no column for `role`.
    pub fn cell(&self, role: &str) -> Option<(&'a str, &'a str)> {
        let column = self.columns.find(role)?;
        Some((&self.columns.names[column], self.cells.get(column).copied().unwrap_or_default()))
    }

    /// Whether the file has the column, but this row no value in it.
    pub fn lacks(&self, role: &str) -> bool {
        self.cell(role).is_some_and(|(_, cell)| is_missing(cell))
    }

    /// `None` if the file has no such column.
    pub fn number<T: std::str::FromStr + Copy + Into<f64>>(&mut self, role: &str) -> Result<Option<T>, String> {
        let Some((name, cell)) = self.cell(role) else { return Ok(None) };
        match self.decimals.parse(cell).filter(|&number: &T| number.into().abs() <= LARGEST_COORDINATE.into()) {
            None => Err(format!("{name}: expected a number within ±1e15, found {}", quoted(cell))),
            number => Ok(number),
        }
    }

    /// A frame's number or a time. It may be as large as a count of nanoseconds since 1970.
    pub fn moment(&mut self, role: &str) -> Result<Option<f64>, String> {
        let Some((name, cell)) = self.cell(role).filter(|(_, cell)| !is_missing(cell)) else { return Ok(None) };
        match self.decimals.parse(cell).filter(|number: &f64| number.abs() < 1e20) {
            // Adding 0 turns -0 into 0.
            Some(number) => Ok(Some(number + 0.0)),
            None => Err(self.refusal(role, name, cell, "a number or a date")),
        }
    }

    pub fn whole(&mut self, role: &str, max: u64) -> Result<Option<u64>, String> {
        /// Above this a float64 no longer tells one whole number from the next.
        const EXACT: f64 = (1_u64 << 53) as f64;
        let Some((name, cell)) = self.cell(role) else { return Ok(None) };
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..EXACT).contains(number);
        let written_as_float = self.decimals.parse(cell).filter(is_whole).map(|number| number as u64);
        match written_as_float.or_else(|| cell.parse().ok()) {
            Some(number) if number <= max => Ok(Some(number)),
            _ => Err(self.refusal(role, name, cell, &format!("a whole number from 0 to {max}"))),
        }
    }

    fn refusal(&self, role: &str, name: &str, cell: &str, expected: &str) -> String {
        let (cell, columns) = (quoted(cell), self.columns.options.columns);
        format!("{name}: expected {expected}, found {cell}; {columns} {role}= leaves the column out")
    }
}
