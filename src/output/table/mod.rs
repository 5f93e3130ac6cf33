//! Rows of numbers and names, as CSV or as Parquet.

#[cfg(feature = "parquet")]
mod parquet;
mod schema;

#[cfg(feature = "parquet")]
pub(super) use parquet::append_index;
pub(crate) use schema::Schema;

/// Only Parquet files have an index.
#[cfg(not(feature = "parquet"))]
pub(super) fn append_index(_: &std::fs::File, _: &[Vec<u8>]) -> io::Result<()> {
    Ok(())
}

use std::{
    io::{self, Write},
    path::Path,
};

use super::OutputFile;
use crate::state::{Cell, write_csv_row};

impl Schema {
    /// Whether such rows can be added to this file.
    pub fn fits(&self, earlier: &Path) -> bool {
        use std::{fs::File, io::Read};
        #[cfg(feature = "parquet")]
        if self.is_parquet {
            return parquet::has_columns(earlier, &self.columns);
        }
        let header = self.header();
        let mut start = vec![0; header.len()];
        File::open(earlier).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == header.as_bytes()
    }
}

pub(crate) enum TableFile {
    Csv(OutputFile),
    #[cfg(feature = "parquet")]
    Parquet(Box<parquet::ParquetTable>),
}

impl TableFile {
    /// It starts with the rows of `earlier`, which must fit.
    pub fn new(mut file: OutputFile, schema: &Schema, earlier: Option<&Path>) -> io::Result<Self> {
        if schema.is_parquet {
            #[cfg(feature = "parquet")]
            return Ok(Self::Parquet(Box::new(parquet::ParquetTable::new(file, schema, earlier)?)));
            #[cfg(not(feature = "parquet"))]
            return Err(io::Error::new(io::ErrorKind::Unsupported, crate::state::NEEDS_PARQUET));
        }
        match earlier {
            Some(earlier) => file.copy_from(earlier)?,
            None => file.write_all(schema.header().as_bytes())?,
        }
        Ok(Self::Csv(file))
    }

    /// `cell` takes a row and a column.
    pub fn add_rows<'a>(
        &mut self,
        [rows, columns]: [usize; 2],
        cell: impl Fn(usize, usize) -> Cell<'a> + Sync,
    ) -> io::Result<()> {
        match self {
            Self::Csv(file) => {
                (0..rows).try_for_each(|row| write_csv_row(file, (0..columns).map(|column| cell(row, column))))
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => table.add_rows(rows, cell),
        }
    }

    /// A cell for each column.
    pub fn add(&mut self, row: &[Cell<'_>]) -> io::Result<()> {
        self.add_rows([1, row.len()], |_, column| row[column])
    }

    /// Lets a reader of CSV see the rows so far.
    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Csv(file) => file.flush(),
            #[cfg(feature = "parquet")]
            Self::Parquet(_) => Ok(()),
        }
    }

    /// Puts the rows so far on the disk.
    pub fn secure(&mut self) -> io::Result<Option<super::Secured>> {
        match self {
            Self::Csv(file) => file.secure(),
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => table.secure(),
        }
    }

    pub fn close(self) -> io::Result<OutputFile> {
        match self {
            Self::Csv(file) => Ok(file),
            #[cfg(feature = "parquet")]
            Self::Parquet(mut table) => table.close(),
        }
    }
}
