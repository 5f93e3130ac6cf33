//! Boids as rows of a table, and the state file: CSV with a row for each.

use std::{
    fmt,
    io::{self, Write},
};

use super::{
    Boid, Life, State,
    columns::{COLUMNS, Column, ColumnKind},
};
use crate::scenario::{LIFE_COLUMNS, Scenario};

/// One value in a table.
#[derive(Clone, Copy)]
pub(crate) enum Cell<'a> {
    Whole(u64),
    /// Where there may be no whole number, and is none.
    Empty,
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
    /// It may be empty.
    OptionalInt64,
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
            Self::Empty => Ok(()),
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
        let words = (self.column.get)(boid);
        let word = words[self.word];
        match self.column.kind {
            ColumnKind::Whole => Cell::Whole(u64::from(word) | u64::from(words[1]) << 32),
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

impl Life {
    /// Under the headings of [`LIFE_COLUMNS`].
    pub(crate) fn cells<'a>(&self) -> [Cell<'a>; LIFE_COLUMNS.len()] {
        [self.parent.map_or(Cell::Empty, Cell::Whole), Cell::Whole(self.born)]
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
        let lives = self.lives_to_write(scenario).map_err(io::Error::other)?;
        let header = components.iter().map(|component| component.name).chain(lives.iter().flat_map(|_| LIFE_COLUMNS));
        write_csv_row(&mut output, header.chain(scenario.attribute_names()))?;
        for (row, boid) in self.boids.iter().enumerate() {
            let built_in = components.iter().map(|component| component.cell(boid, scenario));
            let own = attributes.iter().map(|values| Cell::Float(values[row]));
            write_csv_row(&mut output, built_in.chain(lives.iter().flat_map(|lives| lives[row].cells())).chain(own))?;
        }
        output.flush()
    }
}
