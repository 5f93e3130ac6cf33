//! Boids as rows of a table, and the state file: CSV with a row for each.

use std::{
    fmt,
    io::{self, Write},
};

use super::{
    Boid, State,
    columns::{COLUMNS, Column, ColumnKind},
};
use crate::scenario::Scenario;

/// One value in a table.
#[derive(Clone, Copy)]
pub(crate) enum Cell<'a> {
    Whole(u64),
    /// NaN is no value, and is written as nothing.
    Float(f32),
    Double(f64),
    /// It needs no quoting. Validation allows no other names of species.
    Text(&'a str),
}

/// What the cells of a table's column hold.
#[derive(Clone, Copy)]
pub(crate) enum CellKind {
    Int32,
    Int64,
    Float,
    /// A float that may have no value.
    Measure,
    Double,
    Text,
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(formatter),
            Self::Float(number) if number.is_nan() => Ok(()),
            Self::Float(number) => number.fmt(formatter),
            Self::Double(number) if number.is_nan() => Ok(()),
            Self::Double(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// One word of a column, as a table shows it.
#[derive(Clone, Copy)]
pub(crate) struct Component {
    pub name: &'static str,
    pub column: &'static Column,
    word: usize,
}

impl Component {
    pub fn all(columns: &'static [Column], dimensions: usize) -> impl Iterator<Item = Self> {
        columns.iter().flat_map(move |column| {
            column.components.iter().take(dimensions).enumerate().map(move |(word, &name)| Self { name, column, word })
        })
    }

    #[inline]
    pub fn cell<'a>(&self, boid: &Boid, scenario: &'a Scenario) -> Cell<'a> {
        let word = self.get(boid);
        match self.column.kind {
            ColumnKind::Whole => Cell::Whole(word.into()),
            ColumnKind::Species => Cell::Text(scenario.species.get_index(word as usize).map_or("", |(name, _)| name)),
            ColumnKind::Float | ColumnKind::Vector => Cell::Float(f32::from_bits(word)),
        }
    }

    pub fn get(&self, boid: &Boid) -> u32 {
        (self.column.get)(boid)[self.word]
    }

    pub fn set(&self, boid: &mut Boid, word: u32) {
        let mut words = (self.column.get)(boid);
        words[self.word] = word;
        (self.column.set)(boid, words);
    }
}

pub(crate) fn write_csv_row(
    output: &mut impl Write,
    cells: impl IntoIterator<Item = impl fmt::Display>,
) -> io::Result<()> {
    for (index, cell) in cells.into_iter().enumerate() {
        if index > 0 {
            output.write_all(b",")?;
        }
        write!(output, "{cell}")?;
    }
    output.write_all(b"\n")
}

impl State {
    /// Writes the boids as CSV. Numbers read back to the same float32.
    ///
    /// # Errors
    /// If writing fails, or the attributes don't fit the scenario.
    pub fn write_csv(&self, scenario: &Scenario, output: impl Write) -> io::Result<()> {
        let mut output = io::BufWriter::new(output);
        let components: Vec<_> = Component::all(COLUMNS, scenario.dimensions()).collect();
        let attributes = self.attribute_columns(scenario).map_err(io::Error::other)?;
        let header = components.iter().map(|component| component.name).chain(scenario.attribute_names());
        write_csv_row(&mut output, header)?;
        for (row, boid) in self.boids.iter().enumerate() {
            let own = attributes.iter().map(|values| Cell::Float(values[row]));
            write_csv_row(&mut output, components.iter().map(|component| component.cell(boid, scenario)).chain(own))?;
        }
        output.flush()
    }
}
