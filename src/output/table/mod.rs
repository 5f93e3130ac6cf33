//! Rows of numbers and names, as CSV or as Parquet.

mod parquet;

use std::{
    fmt,
    fs::File,
    io::{Read, Write},
    path::Path,
};

use anyhow::Result;

use self::parquet::ParquetTable;
use super::{OutputFile, extension};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Int32,
    Int64,
    Float,
    Double,
    Text,
}

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Whole(u64),
    Float(f32),
    Double(f64),
    /// It needs no quoting.
    Text(&'a str),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(formatter),
            Self::Float(number) => number.fmt(formatter),
            Self::Double(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// A table's format and columns.
pub(crate) struct Schema {
    is_parquet: bool,
    columns: Vec<(&'static str, Kind)>,
}

impl Schema {
    /// The name of the file chooses the format.
    pub(super) fn new(path: &Path, columns: impl IntoIterator<Item = (&'static str, Kind)>) -> Self {
        Self { is_parquet: extension(path) == "parquet", columns: columns.into_iter().collect() }
    }

    /// Whether such rows can be added to this file.
    pub fn fits(&self, earlier: &Path) -> bool {
        if self.is_parquet {
            return parquet::has_columns(earlier, &self.columns);
        }
        let header = self.header();
        let mut start = vec![0; header.len()];
        File::open(earlier).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == header.as_bytes()
    }

    fn header(&self) -> String {
        self.columns.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(",") + "\n"
    }
}

pub(super) enum Table {
    Csv(OutputFile),
    Parquet(Box<ParquetTable>),
}

impl Table {
    /// It starts with the rows of `earlier`, which must fit.
    pub fn new(mut file: OutputFile, schema: &Schema, earlier: Option<&Path>) -> Result<Self> {
        if schema.is_parquet {
            return Ok(Self::Parquet(Box::new(ParquetTable::new(file, &schema.columns, earlier)?)));
        }
        match earlier {
            Some(earlier) => file.copy_from(earlier)?,
            None => file.write_all(schema.header().as_bytes())?,
        }
        Ok(Self::Csv(file))
    }

    /// A cell for each column.
    pub fn add(&mut self, row: &[Cell<'_>]) -> Result<()> {
        let file = match self {
            Self::Csv(file) => file,
            Self::Parquet(table) => return table.add(row),
        };
        for (index, cell) in row.iter().enumerate() {
            write!(file, "{cell}{}", if index + 1 < row.len() { ',' } else { '\n' })?;
        }
        Ok(())
    }

    /// Lets a reader of CSV see the rows so far.
    pub fn flush(&mut self) -> Result<()> {
        let Self::Csv(file) = self else { return Ok(()) };
        Ok(file.flush()?)
    }

    pub fn close(self) -> Result<OutputFile> {
        match self {
            Self::Csv(file) => Ok(file),
            Self::Parquet(mut table) => table.close(),
        }
    }
}
