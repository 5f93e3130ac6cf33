//! A table as Parquet.

use std::{
    fs::File,
    io::{Error, Result},
    path::Path,
    sync::Arc,
};

use parquet::{
    basic::Compression,
    column::writer::ColumnCloseResult,
    data_type::{ByteArray, ByteArrayType, DoubleType, FloatType, Int32Type, Int64Type},
    file::{
        properties::WriterProperties,
        reader::{FileReader, SerializedFileReader},
        writer::SerializedFileWriter,
    },
    schema::{parser::parse_message_type, types::Type},
};

use super::Kind;
use crate::{output::OutputFile, state::table::Cell};

/// Rows wait until there are this many, whether that is a part of a frame or a thousand frames.
const ROWS_PER_GROUP: usize = 1 << 17;
const CLOSED: &str = "the Parquet file is closed";

pub(in crate::output) struct ParquetTable {
    /// `None` once the footer is written.
    writer: Option<SerializedFileWriter<OutputFile>>,
    columns: Vec<Column>,
    rows: usize,
}

enum Column {
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Text(Vec<ByteArray>),
}

impl ParquetTable {
    pub fn new(file: OutputFile, columns: &[(&str, Kind)], earlier: Option<&Path>) -> Result<Self> {
        let (schema, columns) = (schema(columns)?, columns.iter().map(|&(name, kind)| field(name, kind).1).collect());
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        earlier.map(|earlier| copy_row_groups(&File::open(earlier)?, &mut writer)).transpose()?;
        Ok(Self { writer: Some(writer), columns, rows: 0 })
    }

    pub fn add(&mut self, row: &[Cell<'_>]) -> Result<()> {
        if self.rows == ROWS_PER_GROUP {
            self.write_group()?;
        }
        for (column, &cell) in self.columns.iter_mut().zip(row) {
            match (column, cell) {
                (Column::Int32(cells), Cell::Whole(number)) => cells.push(number as i32),
                (Column::Int64(cells), Cell::Whole(number)) => cells.push(number as i64),
                (Column::Float(cells), Cell::Float(number)) => cells.push(number),
                (Column::Double(cells), Cell::Double(number)) => cells.push(number),
                (Column::Text(cells), Cell::Text(text)) => {
                    // A clone shares its bytes.
                    let same = cells.last().filter(|last| last.data() == text.as_bytes()).cloned();
                    cells.push(same.unwrap_or_else(|| text.into()));
                }
                _ => return Err(Error::other(format!("`{cell}` is in a Parquet column of another kind"))),
            }
        }
        self.rows += 1;
        Ok(())
    }

    pub fn close(&mut self) -> Result<OutputFile> {
        if self.rows > 0 {
            self.write_group()?;
        }
        Ok(self.writer.take().ok_or_else(|| Error::other(CLOSED))?.into_inner()?)
    }

    fn write_group(&mut self) -> Result<()> {
        use std::mem::take;
        self.rows = 0;
        let mut group = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?.next_row_group()?;
        for cells in &mut self.columns {
            let mut column =
                group.next_column()?.ok_or_else(|| Error::other("the Parquet schema has too few columns"))?;
            match cells {
                Column::Int32(cells) => column.typed::<Int32Type>().write_batch(&take(cells), None, None),
                Column::Int64(cells) => column.typed::<Int64Type>().write_batch(&take(cells), None, None),
                Column::Float(cells) => column.typed::<FloatType>().write_batch(&take(cells), None, None),
                Column::Double(cells) => column.typed::<DoubleType>().write_batch(&take(cells), None, None),
                Column::Text(cells) => column.typed::<ByteArrayType>().write_batch(&take(cells), None, None),
            }?;
            column.close()?;
        }
        group.close()?;
        Ok(())
    }
}

impl Drop for ParquetTable {
    /// Without a footer, none of a failed run's rows could be read. The failure itself is the one to report.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// Its line in the schema, and room for its cells.
fn field(name: &str, kind: Kind) -> (String, Column) {
    let (declared, column) = match kind {
        Kind::Int32 => (format!("int32 {name}"), Column::Int32(Vec::new())),
        Kind::Int64 => (format!("int64 {name}"), Column::Int64(Vec::new())),
        Kind::Float => (format!("float {name}"), Column::Float(Vec::new())),
        Kind::Double => (format!("double {name}"), Column::Double(Vec::new())),
        Kind::Text => (format!("binary {name} (STRING)"), Column::Text(Vec::new())),
    };
    (format!("required {declared}; "), column)
}

fn schema(columns: &[(&str, Kind)]) -> Result<Type> {
    let fields: String = columns.iter().map(|&(name, kind)| field(name, kind).0).collect();
    Ok(parse_message_type(&format!("message trajectory {{ {fields} }}"))?)
}

#[cfg(feature = "cli")]
pub(super) fn has_columns(path: &Path, columns: &[(&str, Kind)]) -> bool {
    let found = SerializedFileReader::try_from(path);
    schema(columns)
        .ok()
        .zip(found.ok())
        .is_some_and(|(wanted, found)| wanted.get_fields() == found.metadata().file_metadata().schema().get_fields())
}

/// As they are, without decoding them.
fn copy_row_groups(earlier: &File, writer: &mut SerializedFileWriter<OutputFile>) -> Result<()> {
    for group in SerializedFileReader::new(earlier.try_clone()?)?.metadata().row_groups() {
        let mut copy = writer.next_row_group()?;
        for column in group.columns() {
            let chunk = ColumnCloseResult {
                bytes_written: column.compressed_size().try_into().map_err(Error::other)?,
                rows_written: group.num_rows().try_into().map_err(Error::other)?,
                metadata: column.clone(),
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            copy.append_column(earlier, chunk)?;
        }
        copy.close()?;
    }
    Ok(())
}
