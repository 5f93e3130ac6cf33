//! A table as Parquet.

use std::{
    fs::File,
    io::{Error, Result},
    path::Path,
    sync::Arc,
};

use parquet::{
    basic::Compression,
    column::writer::{ColumnCloseResult, ColumnWriterImpl},
    data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder},
        reader::{FileReader, SerializedFileReader},
        writer::SerializedFileWriter,
    },
    schema::{parser::parse_message_type, types::Type},
};

use super::Schema;
use crate::{
    output::OutputFile,
    state::{Cell, CellKind, WRAP_IN_PARQUET},
};

/// Rows wait until there are this many, whether that is a part of a frame or a thousand frames.
const ROWS_PER_GROUP: usize = 1 << 17;
/// Few enough that what they are made from stays in the cache from one column to the next.
const ROWS_AT_ONCE: usize = 1 << 10;
const CLOSED: &str = "the Parquet file is closed";

pub(crate) struct ParquetTable {
    /// `None` once the footer is written.
    writer: Option<SerializedFileWriter<OutputFile>>,
    columns: Vec<Cells>,
    rows: usize,
    /// How many of its row groups have been secured.
    secured: usize,
}

enum Cells {
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float(Vec<f32>),
    Measure(Vec<f32>),
    Double(Vec<f64>),
    Text(Vec<ByteArray>),
}

impl Cells {
    #[inline(always)]
    fn push(&mut self, cell: Cell<'_>) -> Result<()> {
        match (self, cell) {
            (Self::Int32(cells), Cell::Whole(number)) => cells.push(number as i32),
            (Self::Int64(cells), Cell::Whole(number)) => cells.push(number as i64),
            (Self::Float(cells) | Self::Measure(cells), Cell::Float(number)) => cells.push(number),
            (Self::Double(cells), Cell::Double(number)) => cells.push(number),
            (Self::Text(cells), Cell::Text(text)) => {
                // A clone shares its bytes.
                let same = cells.last().filter(|last| last.data() == text.as_bytes()).cloned();
                cells.push(same.unwrap_or_else(|| text.into()));
            }
            _ => return Err(Error::other("a cell is in a Parquet column of another kind")),
        }
        Ok(())
    }
}

impl ParquetTable {
    pub fn new(file: OutputFile, Schema { columns, wrap, .. }: &Schema, earlier: Option<&Path>) -> Result<Self> {
        let (schema, properties) = (schema(columns)?, properties(columns));
        let columns = columns.iter().map(|(name, kind)| declaration(name, *kind).1).collect();
        let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        wrap.inspect(|wrap| {
            writer.append_key_value_metadata(KeyValue::new(WRAP_IN_PARQUET.to_owned(), wrap.to_string()))
        });
        earlier.map(|earlier| copy_row_groups(&File::open(earlier)?, &mut writer)).transpose()?;
        Ok(Self { writer: Some(writer), columns, rows: 0, secured: 0 })
    }

    /// `cell` takes a row and a column.
    pub fn add_rows<'a>(&mut self, count: usize, cell: impl Fn(usize, usize) -> Cell<'a>) -> Result<()> {
        let mut first = 0;
        while first < count {
            if self.rows == ROWS_PER_GROUP {
                self.write_group()?;
            }
            let rows = first..count.min(first + ROWS_AT_ONCE.min(ROWS_PER_GROUP - self.rows));
            for (index, column) in self.columns.iter_mut().enumerate() {
                rows.clone().try_for_each(|row| column.push(cell(row, index)))?;
            }
            (first, self.rows) = (rows.end, self.rows + rows.len());
        }
        Ok(())
    }

    /// A file can't be read without the index at its end, so this gives the part of that which is new.
    pub fn secure(&mut self) -> Result<Option<crate::output::Secured>> {
        self.write_group()?;
        let writer = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?;
        writer.flush()?;
        let (groups, mut index) = (writer.flushed_row_groups(), Vec::new());
        let fresh = groups[std::mem::replace(&mut self.secured, groups.len())..].to_vec();
        write_index(Arc::new(writer.schema_descr().clone()), fresh, &mut index)?;
        Ok(writer.inner_mut().secure()?.map(|secured| crate::output::Secured { index, ..secured }))
    }

    pub fn close(&mut self) -> Result<OutputFile> {
        self.write_group()?;
        Ok(self.writer.take().ok_or_else(|| Error::other(CLOSED))?.into_inner()?)
    }

    fn write_group(&mut self) -> Result<()> {
        if std::mem::take(&mut self.rows) == 0 {
            return Ok(());
        }
        let mut group = self.writer.as_mut().ok_or_else(|| Error::other(CLOSED))?.next_row_group()?;
        for cells in &mut self.columns {
            let mut column =
                group.next_column()?.ok_or_else(|| Error::other("the Parquet schema has too few columns"))?;
            match cells {
                Cells::Int32(cells) => drain_into(column.typed::<Int32Type>(), cells),
                Cells::Int64(cells) => drain_into(column.typed::<Int64Type>(), cells),
                Cells::Float(cells) => drain_into(column.typed::<FloatType>(), cells),
                Cells::Measure(cells) => drain_with_nulls(column.typed::<FloatType>(), cells),
                Cells::Double(cells) => drain_into(column.typed::<DoubleType>(), cells),
                Cells::Text(cells) => drain_into(column.typed::<ByteArrayType>(), cells),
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

fn drain_into<T: DataType>(column: &mut ColumnWriterImpl<'_, T>, cells: &mut Vec<T::T>) -> Result<()> {
    column.write_batch(cells, None, None)?;
    cells.clear();
    Ok(())
}

fn drain_with_nulls(column: &mut ColumnWriterImpl<'_, FloatType>, cells: &mut Vec<f32>) -> Result<()> {
    let levels: Vec<_> = cells.iter().map(|cell| i16::from(!cell.is_nan())).collect();
    column.write_batch(&cells.drain(..).filter(|cell| !cell.is_nan()).collect::<Vec<_>>(), Some(&levels), None)?;
    Ok(())
}

/// Measured numbers never repeat, so a dictionary or compression would take most of the time and save nothing. Nor
/// would statistics of the species, since every frame has them all.
fn properties(columns: &[(String, CellKind)]) -> WriterProperties {
    let usual = WriterProperties::builder().set_compression(Compression::SNAPPY).set_dictionary_enabled(false);
    let of_column = |properties: WriterPropertiesBuilder, (name, kind): &(String, CellKind)| match kind {
        CellKind::Float | CellKind::Measure => {
            properties.set_column_compression(name.as_str().into(), Compression::UNCOMPRESSED)
        }
        CellKind::Text => properties
            .set_column_dictionary_enabled(name.as_str().into(), true)
            .set_column_statistics_enabled(name.as_str().into(), EnabledStatistics::None),
        CellKind::Int32 | CellKind::Int64 | CellKind::Double => properties,
    };
    columns.iter().fold(usual, of_column).build()
}

/// Its line in the schema, and room for its cells.
fn declaration(name: &str, kind: CellKind) -> (String, Cells) {
    let (declared, column) = match kind {
        CellKind::Int32 => (format!("int32 {name}"), Cells::Int32(Vec::new())),
        CellKind::Int64 => (format!("int64 {name}"), Cells::Int64(Vec::new())),
        CellKind::Float => (format!("float {name}"), Cells::Float(Vec::new())),
        CellKind::Measure => return (format!("optional float {name}; "), Cells::Measure(Vec::new())),
        CellKind::Double => (format!("double {name}"), Cells::Double(Vec::new())),
        CellKind::Text => (format!("binary {name} (STRING)"), Cells::Text(Vec::new())),
    };
    (format!("required {declared}; "), column)
}

fn schema(columns: &[(String, CellKind)]) -> Result<Type> {
    let lines: String = columns.iter().map(|(name, kind)| declaration(name, *kind).0).collect();
    Ok(parse_message_type(&format!("message trajectory {{ {lines} }}"))?)
}

pub(super) fn has_columns(path: &Path, columns: &[(String, CellKind)]) -> bool {
    let (Ok(wanted), Ok(found)) = (schema(columns), SerializedFileReader::try_from(path)) else { return false };
    wanted.get_fields() == found.metadata().file_metadata().schema().get_fields()
}

fn write_index(
    schema: parquet::schema::types::SchemaDescPtr,
    groups: Vec<parquet::file::metadata::RowGroupMetaData>,
    output: impl std::io::Write,
) -> Result<()> {
    use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetMetaDataWriter};
    let about = FileMetaData::new(1, groups.iter().map(|group| group.num_rows()).sum(), None, None, schema, None);
    Ok(ParquetMetaDataWriter::new(output, &ParquetMetaData::new(about, groups)).finish()?)
}

/// Ends a file that was cut off, with the parts of its index that [`ParquetTable::secure`] gave.
pub(in crate::output) fn append_index(file: &File, parts: &[Vec<u8>]) -> Result<()> {
    use parquet::file::{FOOTER_SIZE, metadata::ParquetMetaDataReader};
    let (mut schema, mut groups) = (None, Vec::new());
    for part in parts {
        let part = ParquetMetaDataReader::decode_metadata(&part[..part.len().saturating_sub(FOOTER_SIZE)])?;
        schema = Some(part.file_metadata().schema_descr_ptr());
        groups.extend_from_slice(part.row_groups());
    }
    schema.map_or(Ok(()), |schema| write_index(schema, groups, file))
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
